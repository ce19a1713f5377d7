package io.evenkeel.state.format1;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import com.google.protobuf.UnknownFieldSet;
import io.evenkeel.proto.internal.Abort;
import io.evenkeel.proto.internal.Annotate;
import io.evenkeel.proto.internal.Candidate;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Expire;
import io.evenkeel.proto.internal.Format1;
import io.evenkeel.proto.internal.Gap;
import io.evenkeel.proto.internal.HandoversState;
import io.evenkeel.proto.internal.Intend;
import io.evenkeel.proto.internal.Intent;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.MemberState;
import io.evenkeel.proto.internal.Place;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.proto.internal.Revision;
import io.evenkeel.proto.internal.StateSnapshot;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.state.ClusterState;
import io.evenkeel.state.SnapshotException;
import io.evenkeel.state.SnapshotFormat;
import io.evenkeel.state.job.Jobs;
import java.util.List;
import java.util.Optional;

/**
 * What a snapshot of format 1 and the entries after it amount to. {@link OldLease} decides who holds the grant. All the
 * rest, and the history above all, comes from giving today's state machine the commands that mean the same.
 */
final class OldState {
    /** The cluster version that format 1 becomes. */
    static final int VERSION = 2;

    private final OldLease lease;

    private ClusterState scratch = new ClusterState();
    private long index;
    private long wallMillis;

    OldState(StateSnapshot snapshot) throws SnapshotException {
        Format1.HashedState old = reread(snapshot.getState(), Format1.HashedState.parser());
        lease = new OldLease(old);

        StateSnapshot.Builder converted = snapshot.toBuilder();
        long begun = old.getHandovers().getBegun();
        HistoryRecord draft = old.getHandovers().getDraft();
        JobState.Builder job = converted.addJobsBuilder().setName(Jobs.DEFAULT).setHandover(begun);
        if (old.getHandovers().hasDraft()) {
            job.setIntent(Intent.newBuilder()
                    .setNumber(begun)
                    .setTarget(draft.getTo())
                    .setReason(draft.getReason())
                    .setExplanation(draft.getExplanation()));
        }
        converted
                .getStateBuilder()
                .setUnknownFields(UnknownFieldSet.getDefaultInstance())
                .setHandovers(HandoversState.newBuilder().setBegun(begun).setDraft(draft));
        lease.writeTo(converted);
        load(converted);
    }

    void apply(long entryIndex, Entry entry) throws SnapshotException {
        index = entryIndex;
        wallMillis = entry.getWallMillis();
        for (Command command : entry.getCommandsList()) {
            switch (command.getKindCase()) {
                case CYCLE -> run(command.toBuilder());
                case SET_MEMBERS, DECLARE -> changeMembers(command);
                case SET_MODE ->
                    run(Command.newBuilder()
                            .setSetMode(command.getSetMode().toBuilder().setRevision(nextRevision())));
                case SET_SETTINGS ->
                    run(Command.newBuilder()
                            .setSetSettings(command.getSetSettings().toBuilder().setRevision(nextRevision())));
                default -> apply(reread(command, Format1.Command.parser()));
            }
        }
    }

    /** A snapshot in today's format. Nobody is a candidate in it, until a process of this release offers to lead. */
    byte[] converted() throws SnapshotException {
        // Readings of format 1 may differ, so their digests are not for comparing.
        StateSnapshot.Builder snapshot = saved().clearDigest();
        lease.writeTo(snapshot);
        snapshot.getJobsBuilder(0).clearCandidates();
        snapshot.getStateBuilder().getMembersBuilderList().forEach(MemberState.Builder::clearOfferSerial);
        return SnapshotFormat.write(snapshot.build());
    }

    private void apply(Format1.Command command) throws SnapshotException {
        switch (command.getKindCase()) {
            case GRANT -> grant(command.getGrant());
            case RENEW -> renew(command.getRenew());
            case RELEASE -> release(command.getRelease());
            case INTEND -> intend(command.getIntend());
            case ABORT -> abort(command.getAbort());
            case KIND_NOT_SET -> {}
        }
    }

    private void changeMembers(Command command) throws SnapshotException {
        Optional<String> before = incarnationOf(lease.holder());
        run(command.toBuilder());
        if (!incarnationOf(lease.holder()).equals(before)) {
            lease.holderLeft();
        }
        load(saved());
    }

    private void grant(Format1.Grant claim) throws SnapshotException {
        if (incarnationOf(claim.getNode()).isEmpty() || !lease.allows(claim)) {
            return;
        }
        if (claim.hasRelease()) {
            release(claim.getRelease());
        }
        scratch.view()
                .session(scratch.defaultJob().getSession())
                .ifPresent(lapsed -> run(Command.newBuilder()
                        .setExpire(
                                Expire.newBuilder().setSession(lapsed.getId()).setStamp(lapsed.getStamp()))));
        lease.grant(index, claim);
        placeOn(claim.getNode());
    }

    /** Format 1 granted to any member that claimed, so for this one command its profile is no obstacle. */
    private void placeOn(String node) throws SnapshotException {
        StateSnapshot.Builder before = saved();
        MemberState declared = member(before, node).build();
        member(before, node).setProfile(Profile.getDefaultInstance());
        before.getStateBuilder().getTokensBuilder().setLast(lease.token() - 1);
        load(before);

        run(Command.newBuilder().setPlace(Place.getDefaultInstance()), membersBut(node));

        StateSnapshot.Builder after = saved();
        member(after, node).clear().mergeFrom(declared);
        load(after);
    }

    private void renew(Format1.Renew renew) {
        if (lease.renew(index, renew) && renew.hasGapMicros()) {
            run(Command.newBuilder()
                    .setAnnotate(Annotate.newBuilder()
                            .setNode(lease.holder())
                            .setJob(Jobs.DEFAULT)
                            .setToken(lease.token())
                            .setSerial(renew.getSerial())
                            .setGap(Gap.newBuilder().setMicros(renew.getGapMicros()))));
        }
    }

    private void release(Format1.Release release) {
        if (lease.release(release)) {
            run(Command.newBuilder()
                    .setRelease(Release.newBuilder()
                            .setNode(lease.holder())
                            .setJob(Jobs.DEFAULT)
                            .setToken(lease.token())
                            .setReason(release.getReason())));
        }
    }

    /** No target meant none, where today the best other member would be chosen. */
    private void intend(Format1.Intend intend) {
        long last = scratch.defaultJob().getHandover();
        if (intend.getNumber() > last) {
            Intend.Builder same = Intend.newBuilder()
                    .setJob(Jobs.DEFAULT)
                    .setToken(intend.getToken())
                    .setAfter(last)
                    .setTarget(intend.getTarget())
                    .setReason(intend.getReason())
                    .setDetail(intend.getDetail());
            run(Command.newBuilder().setIntend(same), membersBut(intend.getTarget()));
        }
    }

    private void abort(Format1.Abort abort) {
        run(Command.newBuilder()
                .setAbort(Abort.newBuilder()
                        .setJob(Jobs.DEFAULT)
                        .setNumber(abort.getNumber())
                        .setDetail(abort.getDetail())));
    }

    private void run(Command.Builder command) {
        run(command, List.of());
    }

    private void run(Command.Builder command, List<String> passedOver) {
        scratch.apply(
                index,
                Entry.newBuilder()
                        .setVersion(VERSION)
                        .setWallMillis(wallMillis)
                        .addCommands(command)
                        .addAllUnreachable(passedOver)
                        .build());
    }

    private StateSnapshot.Builder saved() throws SnapshotException {
        return SnapshotFormat.read(scratch.snapshot()).toBuilder();
    }

    /** Format 1 had no offers: every member that had declared itself stood for the one job. */
    private void load(StateSnapshot.Builder snapshot) throws SnapshotException {
        JobState.Builder job = snapshot.getJobsBuilder(0).clearCandidates();
        for (MemberState.Builder member : snapshot.getStateBuilder().getMembersBuilderList()) {
            member.setOfferSerial(member.hasProfile() ? 1 : 0);
            job.addCandidates(Candidate.newBuilder().setNode(member.getPeer().getId()));
        }
        scratch = ClusterState.restore(SnapshotFormat.write(snapshot.build()));
    }

    private Revision.Builder nextRevision() {
        return Revision.newBuilder().setNumber(scratch.view().revision().getNumber() + 1);
    }

    private Optional<String> incarnationOf(String node) {
        return scratch.view().member(node).map(member -> member.peer().getIncarnation());
    }

    private List<String> membersBut(String node) {
        return scratch.view().memberIds().stream()
                .filter(id -> !id.equals(node))
                .toList();
    }

    private static MemberState.Builder member(StateSnapshot.Builder snapshot, String node) {
        return snapshot.getStateBuilder().getMembersBuilderList().stream()
                .filter(member -> member.getPeer().getId().equals(node))
                .findFirst()
                .orElseThrow();
    }

    /** Today's messages carry the fields that they reserve along, unread. */
    private static <T> T reread(Message message, Parser<T> parser) throws SnapshotException {
        try {
            return parser.parseFrom(message.toByteString());
        } catch (InvalidProtocolBufferException e) {
            throw SnapshotException.damaged("its fields of format 1 cannot be decoded", e);
        }
    }
}
