package io.evenkeel.state;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Gap;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.state.version.Versions;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ReplicationPropertyTest {
    private static final int ENTRIES = 400;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 20));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void replicasAgreeWhereverTheyAreSnapshottedAndRestored(long seed) throws Exception {
        RandomEntries entries = new RandomEntries(seed, 0.005);
        Random when = new Random(seed);
        ClusterState original = new ClusterState();
        ClusterState restored = new ClusterState();
        for (long index = 1; index <= ENTRIES; index++) {
            Entry entry = entries.next(original.view());
            assertThat(restored.apply(index, Entry.parseFrom(entry.toByteString())))
                    .as("seed %d, entry %d", seed, index)
                    .isEqualTo(original.apply(index, entry));
            if (when.nextInt(3) == 0) {
                restored = ClusterState.restore(restored.snapshot());
            }
            assertThat(restored.view().status())
                    .as("seed %d, entry %d", seed, index)
                    .isEqualTo(original.view().status());
            assertThat(restored.view().ranking())
                    .as("seed %d, entry %d", seed, index)
                    .isEqualTo(original.view().ranking());
        }
        assertThat(original.view().cycle()).as("seed %d", seed).isGreaterThan(ENTRIES / 4);
        assertThat(restored.snapshot()).as("seed %d", seed).isEqualTo(original.snapshot());
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void noEntryHoweverMalformedBreaksTheState(long seed) throws SnapshotException {
        RandomEntries entries = new RandomEntries(seed, seed % 2 == 0 ? 0.03 : 0.2);
        Random random = new Random(seed);
        ClusterState state = new ClusterState();
        for (long index = 1; index <= ENTRIES; index++) {
            ClusterView before = state.view();
            Entry entry = entries.next(before);
            List<Outcome> outcomes = state.apply(index, random.nextInt(5) == 0 ? garbled(entry, random) : entry);

            String where = "seed " + seed + ", entry " + index;
            assertThat(outcomes)
                    .as(where)
                    .noneMatch(outcome -> outcome.getMessage().startsWith(ClusterState.INTERNAL_ERROR));
            assertThat(state.view().tokens().getLast())
                    .as(where)
                    .isGreaterThanOrEqualTo(before.tokens().getLast());
            assertFiniteAndShort(state.view().status(), where);
            assertFiniteAndShort(
                    SnapshotFormat.read(state.snapshot()).getState().getJudge(), where);
        }
        assertFiniteAndShort(SnapshotFormat.read(state.snapshot()).getState().getHandovers(), "seed " + seed);
        state.view().history().forEach(record -> assertFiniteAndShort(record, "seed " + seed));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void noVerdictNamesADemotedOrNeverLeadNode(long seed) {
        RandomEntries entries = new RandomEntries(seed, 0);
        ClusterState state = new ClusterState();
        for (long index = 1; index <= ENTRIES; index++) {
            ClusterView before = state.view();
            Entry entry = entries.next(before);
            state.apply(index, entry);
            ClusterView view = state.view();
            boolean began = view.defaultJob().getHandover() > before.handovers()
                    && entry.getCommandsCount() == 1
                    && entry.getCommands(0).hasCycle();
            if (began || view.status().getReason().equals("advised")) {
                assertThat(view.status().getMembersList())
                        .as("seed %d, entry %d", seed, index)
                        .filteredOn(member ->
                                member.getId().equals(view.status().getRecommended()) && !member.getNeverLead())
                        .extracting(MemberStatus::getRole)
                        .containsExactly("candidate");
            }
        }
    }

    @Test
    void listenerHearsEachCycleOfAnEntryAndChangesNoDigest() {
        ClusterState heard = new ClusterState();
        ClusterState unheard = new ClusterState();
        List<ClusterStatus> statuses = new ArrayList<>();
        heard.onCycle(statuses::add);
        Entry.Builder entry = Entry.newBuilder();
        // Those out of turn are refused, so the entry's last cycle is not its last command.
        LongStream.of(1, 4, 2, 2, 3, 5)
                .forEach(number -> entry.addCommandsBuilder().getCycleBuilder().setNumber(number));

        heard.apply(1, entry.build());
        unheard.apply(1, entry.build());

        assertThat(statuses).extracting(ClusterStatus::getCycle).containsExactly(1L, 2L, 3L);
        assertThat(statuses).extracting(ClusterStatus::getDigest).doesNotHaveDuplicates();
        assertThat(unheard.view().status()).isEqualTo(statuses.get(2));
    }

    @Test
    void digestChangesOnlyWithACycleAndCoversTheHistory() {
        Log one = Log.led(3);
        Log other = Log.led(3);
        one.cycles(1, 10, 10, 10);
        other.cycles(1, 10, 10, 10);
        Log.accepted(one.apply(one.annotation().setGap(Gap.newBuilder().setMicros(1))));
        Log.accepted(other.apply(other.annotation().setGap(Gap.newBuilder().setMicros(2))));
        assertThat(one.status().getDigest())
                .isNotEmpty()
                .isEqualTo(other.status().getDigest());

        one.cycles(1, 10, 10, 10);
        other.cycles(1, 10, 10, 10);
        assertThat(one.status().getDigest()).isNotEqualTo(other.status().getDigest());
    }

    /** The entry with one byte changed, if a replica can still understand it. */
    private static Entry garbled(Entry entry, Random random) {
        byte[] bytes = entry.toByteArray();
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        try {
            Entry garbled = Entry.parseFrom(bytes);
            return garbled.getVersion() == 0
                            && Versions.unknownIn(garbled, Versions.OLDEST).isEmpty()
                    ? garbled
                    : entry;
        } catch (InvalidProtocolBufferException e) {
            return entry;
        }
    }

    private static void assertFiniteAndShort(Object value, String where) {
        if (value instanceof Message message) {
            message.getAllFields().values().forEach(field -> assertFiniteAndShort(field, where));
        } else if (value instanceof List<?> list) {
            list.forEach(item -> assertFiniteAndShort(item, where));
        } else if (value instanceof Double number && !Double.isFinite(number)) {
            throw new AssertionError(where + ": a figure is " + number);
        } else if (value instanceof String text && (text.length() > 600 || text.contains("\n"))) {
            throw new AssertionError(where + ": a text is not one short line: " + text);
        }
    }
}
