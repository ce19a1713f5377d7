package io.evenkeel.state.format1;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Format1;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Place;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.proto.internal.SetMembers;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.SnapshotException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ImportingStateTest {
    private static final long FIRST_TOKEN = 1_000;

    private final List<Entry> log = new ArrayList<>(List.of(members("n1", "n2", "n3")));

    @Test
    void aGrantThatWasNotReleasedLastsItsLeaseAndTheGraceOfItsLastAcceptedRenewal() throws Exception {
        add(grant("n1", 0));
        add(renew(2, 70_000));
        add(renew(1, 0));
        add(grant("n2", 2));

        ClusterView view = imported();

        assertThat(view.defaultJob().getHolder()).isEqualTo("n1");
        assertThat(view.tokens().getLast()).isEqualTo(FIRST_TOKEN);
        SessionState session = view.session(view.defaultJob().getSession()).orElseThrow();
        assertThat(session.getHorizonMillis()).isEqualTo(72_000);
        assertThat(session.getSerial()).isPositive();
        assertThat(session.getWitnessesList()).isEmpty();
    }

    @Test
    void aRemovedHolderCannotRenewButIsWaitedOut() throws Exception {
        add(grant("n1", 0));
        log.add(members("n2", "n3"));
        add(renew(2, 5_000));

        assertThat(imported().sessions())
                .singleElement()
                .matches(session -> session.getDropped() && session.getHorizonMillis() == 2_000);
    }

    @Test
    void onlyItsHoldersReleaseSparesTheWait() throws Exception {
        add(grant("n1", 0));
        add(release(8));
        assertThat(imported().sessions()).hasSize(1);

        add(release(7));
        assertThat(imported().sessions()).isEmpty();
        assertThat(imported().defaultJob().getEndReason()).isEqualTo("shutdown");
    }

    @Test
    void aNewRaftLeaderThatReadsOtherwiseStartsAgainAndLatePartsChangeNothing() throws Exception {
        fillHistory();
        ImportingState first = replay(log);
        // The same log, with another time in its last record.
        log.add(log.remove(log.size() - 1).toBuilder().setWallMillis(5).build());
        ImportingState second = replay(log);
        long index = log.size();

        commit(++index, first.nextPart().orElseThrow(), first, second);
        Entry late = first.nextPart().orElseThrow();
        commit(++index, second.nextPart().orElseThrow(), first, second);
        assertThat(commit(++index, late, first, second)).isEqualTo(Outcome.Code.CONFLICT);
        assertThat(commit(++index, place(), first, second)).isEqualTo(Outcome.Code.CONFLICT);
        while (second.awaitsImport()) {
            assertThat(commit(++index, second.nextPart().orElseThrow(), first, second))
                    .isEqualTo(Outcome.Code.ACCEPTED);
        }
        assertThat(commit(++index, late, first, second)).isEqualTo(Outcome.Code.CONFLICT);

        assertThat(first.state().snapshot()).isEqualTo(second.state().snapshot());
        assertThat(first.state().view().history()).hasSize(100).last().matches(record -> record.getTimeMillis() == 5);
    }

    @Test
    void aNewRaftLeaderThatReadsTheSameGoesOn() throws Exception {
        fillHistory();
        ImportingState first = replay(log);
        ImportingState second = replay(log);

        commit(log.size() + 1, first.nextPart().orElseThrow(), first, second);

        assertThat(second.nextPart().orElseThrow().getCommands(0).getImport().getOffset())
                .isPositive();
    }

    private void fillHistory() throws IOException {
        log.add(members(IntStream.rangeClosed(1, 30).mapToObj(n -> "n" + n).toArray(String[]::new)));
        for (int turn = 0; turn < 100; turn++) {
            add(grant("n" + (1 + turn % 3), turn == 0 ? 0 : log.size()));
        }
    }

    private ClusterView imported() throws SnapshotException {
        ImportingState replica = replay(log);
        commit(log.size() + 1, replica.nextPart().orElseThrow(), replica);
        assertThat(replica.awaitsImport()).isFalse();
        return replica.state().view();
    }

    /** The first entry has index 1. */
    private static ImportingState replay(List<Entry> entries) throws SnapshotException {
        ImportingState replica = new ImportingState();
        for (int i = 0; i < entries.size(); i++) {
            replica.apply(i + 1, entries.get(i));
        }
        return replica;
    }

    private static Outcome.Code commit(long index, Entry entry, ImportingState... replicas) throws SnapshotException {
        assertThat(entry.getSerializedSize()).isLessThan(32_000);
        List<Outcome.Code> codes = new ArrayList<>();
        for (ImportingState replica : replicas) {
            codes.add(replica.apply(index, entry).get(0).getCode());
        }
        assertThat(codes).containsOnly(codes.get(0));
        return codes.get(0);
    }

    private void add(Format1.Command.Builder command) throws IOException {
        log.add(Entry.newBuilder()
                .addCommands(Command.parseFrom(command.build().toByteString()))
                .build());
    }

    private static Format1.Command.Builder grant(String node, long stamp) {
        return Format1.Command.newBuilder()
                .setGrant(Format1.Grant.newBuilder()
                        .setNode(node)
                        .setProcess(7)
                        .setStamp(stamp)
                        .setLeaseMillis(2_000)
                        .setMinToken(FIRST_TOKEN));
    }

    private static Format1.Command.Builder renew(long serial, long graceMillis) {
        return Format1.Command.newBuilder()
                .setRenew(Format1.Renew.newBuilder()
                        .setToken(FIRST_TOKEN)
                        .setProcess(7)
                        .setSerial(serial)
                        .setGraceMillis(graceMillis));
    }

    private static Format1.Command.Builder release(long process) {
        return Format1.Command.newBuilder()
                .setRelease(Format1.Release.newBuilder()
                        .setToken(FIRST_TOKEN)
                        .setProcess(process)
                        .setReason("shutdown"));
    }

    private static Entry members(String... ids) {
        SetMembers.Builder members = SetMembers.newBuilder();
        List.of(ids).forEach(id -> members.addMembers(Peer.newBuilder().setId(id)));
        return Entry.newBuilder()
                .addCommands(Command.newBuilder().setSetMembers(members))
                .build();
    }

    private static Entry place() {
        return Entry.newBuilder()
                .setVersion(OldState.VERSION)
                .addCommands(Command.newBuilder().setPlace(Place.getDefaultInstance()))
                .build();
    }
}
