package io.evenkeel.internal.runtime;

import io.evenkeel.internal.membership.MembershipLoop;
import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.internal.protocol.log.EntryWriter;
import io.evenkeel.internal.ratis.server.RaftMember;
import io.evenkeel.internal.transport.PeerGuard;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Done;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.HelloRequest;
import io.evenkeel.proto.internal.Outcomes;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerReply;
import io.evenkeel.proto.internal.PeerRequest;
import io.evenkeel.proto.internal.PeerServiceGrpc;
import io.evenkeel.proto.internal.Proposal;
import io.evenkeel.proto.internal.RemovalCheck;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import io.netty.channel.EventLoopGroup;

/** Answers the other nodes. Each may speak for itself, and for nobody else. */
final class PeerApi extends PeerServiceGrpc.PeerServiceImplBase {
    private final MembershipLoop membership;
    private final RaftMember raft;

    private final EventLoopGroup loop;
    private final Mailbox mailbox;

    PeerApi(MembershipLoop membership, RaftMember raft, Mailbox mailbox, EventLoopGroup loop) {
        this.membership = membership;
        this.raft = raft;

        this.loop = loop;
        this.mailbox = mailbox;
    }

    @Override
    public void hello(HelloRequest request, StreamObserver<HelloReply> answer) {
        // A node that has failed refuses, which gRPC would log with a stack trace if it were thrown.
        Replies.send(Replies.from(Runnable::run, () -> membership.answer(PeerGuard.caller(), request)), answer);
    }

    @Override
    public void checkRemoval(RemovalCheck request, StreamObserver<Done> answer) {
        if (admits(true, answer)) {
            Replies.send(Replies.from(Runnable::run, () -> membership.checkRemoval(request.getId())), answer);
        }
    }

    @Override
    public void propose(Proposal proposal, StreamObserver<Outcomes> answer) {
        if (proposal.getSerializedSize() > EntryWriter.MAX_PROPOSAL_BYTES) {
            answer.onError(Replies.refusal(
                    Status.INVALID_ARGUMENT, "a proposal has at most " + EntryWriter.MAX_PROPOSAL_BYTES + " bytes"));
        } else if (admits(proposal.getCommandsList().stream().allMatch(PeerApi::isCallersOwn), answer)) {
            Replies.send(mailbox.submit(proposal), answer);
        }
    }

    /** Open to any node of this cluster, since a witness that is behind the log may not know the holder yet. */
    @Override
    public StreamObserver<PeerRequest> exchange(StreamObserver<PeerReply> replies) {
        return new Exchange(PeerGuard.caller(), replies, mailbox, loop);
    }

    private boolean admits(boolean speaksForItself, StreamObserver<?> answer) {
        Peer caller = PeerGuard.caller();
        if (!Peers.includes(raft.members(), caller)) {
            answer.onError(Replies.refusal(Status.UNAVAILABLE, caller.getId() + " is not a member"));
            return false;
        }
        if (!speaksForItself) {
            answer.onError(PeerGuard.speaksForAnother(caller));
        }
        return speaksForItself;
    }

    private static boolean isCallersOwn(Command command) {
        return switch (command.getKindCase()) {
            case RENEW -> isCaller(command.getRenew().getNode());
            case OFFER -> isCaller(command.getOffer().getNode());
            case RELEASE ->
                isCaller(command.getRelease().getNode())
                        || isCaller(command.getRelease().getPassedTo());
            case ANNOTATE -> isCaller(command.getAnnotate().getNode());
            case DECLARE -> Peers.same(command.getDeclare().getPeer(), PeerGuard.caller());
            case REMOVE, INTEND, ABORT, SET_MODE, SET_SETTINGS, SET_DRAINED, RAISE_TOKENS, RAISE_VERSION -> true;
            case IMPORT, EXPIRE, STANDBY, PLACE, CYCLE, SET_MEMBERS -> false;
            // The writer refuses a newer release's command, with a better reason.
            case KIND_NOT_SET -> !command.getUnknownFields().asMap().isEmpty();
        };
    }

    private static boolean isCaller(String id) {
        return PeerGuard.caller().getId().equals(id);
    }
}
