package io.evenkeel.internal.runtime;

import io.evenkeel.internal.membership.Admission;
import io.evenkeel.internal.membership.Reconfiguration;
import io.evenkeel.internal.ratis.server.RaftMember;
import io.evenkeel.internal.status.LocalView;
import io.evenkeel.internal.transport.PeerGuard;
import io.evenkeel.internal.transport.PeerNames;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Done;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.GrantState;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.HelloRequest;
import io.evenkeel.proto.internal.JoinRequest;
import io.evenkeel.proto.internal.Outcomes;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerServiceGrpc;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.proto.internal.RemoveRequest;
import io.evenkeel.proto.internal.Sample;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;

/** Answers the other nodes. Each may speak for itself, and for nobody else. */
final class PeerApi extends PeerServiceGrpc.PeerServiceImplBase {
    private final Admission admission;
    private final RaftMember raft;
    private final Reconfiguration members;
    private final LocalView view;
    private final Mailbox mailbox;

    PeerApi(Admission admission, RaftMember raft, Reconfiguration members, LocalView view, Mailbox mailbox) {
        this.admission = admission;
        this.raft = raft;
        this.members = members;
        this.view = view;
        this.mailbox = mailbox;
    }

    @Override
    public void hello(HelloRequest request, StreamObserver<HelloReply> answer) {
        // A node that has failed refuses, which gRPC would log with a stack trace if it were thrown.
        Replies.send(Replies.from(Runnable::run, () -> admission.answer(PeerGuard.caller(), request)), answer);
    }

    @Override
    public void join(JoinRequest request, StreamObserver<Done> answer) {
        Replies.send(members.add(PeerGuard.caller()), answer);
    }

    @Override
    public void remove(RemoveRequest request, StreamObserver<Done> answer) {
        if (admits(true, answer)) {
            Replies.send(members.remove(request), answer);
        }
    }

    @Override
    public void propose(Entry entry, StreamObserver<Outcomes> answer) {
        if (admits(entry.getCommandsList().stream().allMatch(this::isCallersOwn), answer)) {
            Replies.send(raft.requests().append(entry), answer);
        }
    }

    @Override
    public void report(Sample sample, StreamObserver<Done> answer) {
        if (admits(isCaller(sample.getNode()), answer)) {
            mailbox.report(sample);
            Replies.send(Done.getDefaultInstance(), answer);
        }
    }

    @Override
    public void offer(Release release, StreamObserver<Done> answer) {
        if (admits(isHolder(release.getToken()), answer)) {
            mailbox.offer(release);
            Replies.send(Done.getDefaultInstance(), answer);
        }
    }

    private boolean admits(boolean speaksForItself, StreamObserver<?> answer) {
        Peer caller = PeerGuard.caller();
        if (raft.members().stream().noneMatch(member -> PeerNames.same(member, caller))) {
            answer.onError(Replies.refusal(Status.UNAVAILABLE, caller.getId() + " is not a member"));
            return false;
        }
        if (!speaksForItself) {
            answer.onError(PeerGuard.speaksForAnother(caller));
        }
        return speaksForItself;
    }

    private boolean isCallersOwn(Command command) {
        return switch (command.getKindCase()) {
            case GRANT -> isCaller(command.getGrant().getNode());
            case RENEW -> isHolder(command.getRenew().getToken());
            case RELEASE -> isHolder(command.getRelease().getToken());
            case DECLARE -> PeerNames.same(command.getDeclare().getPeer(), PeerGuard.caller());
            case INTEND, ABORT, SET_MODE, SET_SETTINGS, RAISE_TOKENS -> true;
            case NOMINATE, CYCLE, SET_MEMBERS, KIND_NOT_SET -> false;
        };
    }

    /** A command for an older token is harmless: the state machine will refuse it. */
    private boolean isHolder(long token) {
        GrantState grant = view.cluster().grant();
        return token < grant.getToken() || (token == grant.getToken() && isCaller(grant.getHolder()));
    }

    private static boolean isCaller(String id) {
        return PeerGuard.caller().getId().equals(id);
    }
}
