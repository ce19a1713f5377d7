package io.evenkeel.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.protobuf.UnknownFieldSet;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Declare;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.proto.internal.StateSnapshot;
import io.evenkeel.proto.v1.VersionStatus;
import io.evenkeel.state.settings.Setting;
import io.evenkeel.state.settings.Settings;
import io.evenkeel.state.version.UnsupportedEntryException;
import io.evenkeel.state.version.Versions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClusterVersionTest {
    private static final int NEXT = Versions.CURRENT + 1;
    private static final List<String> IDS = List.of("n1", "n2", "n3");
    private static final UnknownFieldSet NEWER_FIELD = UnknownFieldSet.newBuilder()
            .addField(999, UnknownFieldSet.Field.newBuilder().addVarint(1).build())
            .build();

    private final Log log = Log.led(3);
    private long process = Log.PROCESS;

    @Test
    void theHourBeginsWithTheLastUpgradeAndAgainAfterARollback() throws SnapshotException {
        IDS.forEach(id -> start(id, Versions.CURRENT));
        assertThat(version().getHeldBackByList()).isEmpty();
        start("n2", NEXT);
        assertThat(version().getHeldBackByList()).containsExactly("n1", "n3");
        assertThat(version().hasRisesInMillis()).isFalse();

        start("n1", NEXT);
        start("n3", NEXT);
        log.cycles(10, 10, 10, 10);
        start("n3", NEXT);
        assertThat(version().getRisesInMillis()).isEqualTo(3_590_000);
        assertThat(ClusterState.restore(log.state.snapshot()).view().status().getVersion())
                .isEqualTo(version());

        start("n3", Versions.CURRENT);
        start("n3", NEXT);
        assertThat(version().getRisesInMillis()).isEqualTo(3_600_000);
    }

    @Test
    void aClusterThatNeverRanAnOlderReleaseDoesNotWait() {
        IDS.forEach(id -> start(id, NEXT));
        assertThat(version().hasRisesInMillis()).isTrue();
        assertThat(version().getRisesInMillis()).isZero();
    }

    @Test
    void aRiseIsRefusedOnceAMemberHasRestartedBeenRolledBackOrJoined() {
        IDS.forEach(id -> start(id, NEXT));
        Command.Builder beforeRestart = log.view().raiseVersion();
        start("n2", NEXT);
        assertThat(log.apply(beforeRestart).getMessage()).contains("has restarted");

        Command.Builder beforeRollback = log.view().raiseVersion();
        start("n2", Versions.CURRENT);
        assertThat(log.apply(beforeRollback).getMessage()).contains("not every member");

        start("n2", NEXT);
        Command.Builder beforeJoin = log.view().raiseVersion();
        log.members("n1", "n2", "n3", "n4");
        assertThat(log.apply(beforeJoin).getCode()).isEqualTo(Outcome.Code.CONFLICT);
        assertThat(version().getHeldBackByList()).containsExactly("n4");
    }

    @Test
    void aReplicaStopsAtARiseThatItCannotFollow() {
        IDS.forEach(id -> start(id, NEXT));
        assertStops(Entry.newBuilder().addCommands(log.view().raiseVersion()), "with a newer release");
    }

    @Test
    void aReplicaStopsAtAnUnknownCommandFieldOrVersion() {
        Declare.Builder declare =
                Declare.newBuilder().setProfile(Profile.newBuilder().setUnknownFields(NEWER_FIELD));
        assertStops(Entry.newBuilder().addCommands(Command.newBuilder().setDeclare(declare)), "999 of Profile");
        assertStops(
                Entry.newBuilder().addCommands(Command.newBuilder().setUnknownFields(NEWER_FIELD)), "999 of Command");
        assertStops(Entry.newBuilder().setUnknownFields(NEWER_FIELD), "999 of Entry");
        assertStops(Entry.newBuilder().setVersion(NEXT), "with a newer release");
        assertStops(Entry.newBuilder().setVersion(Versions.OLDEST - 1), "first run a release that has both");
    }

    @Test
    void aSnapshotWithAnUnknownFieldIsNoDamage() throws SnapshotException {
        StateSnapshot newer = SnapshotFormat.read(log.state.snapshot()).toBuilder()
                .setUnknownFields(NEWER_FIELD)
                .build();
        assertThatExceptionOfType(SnapshotException.class)
                .isThrownBy(() -> ClusterState.restore(SnapshotFormat.write(newer)))
                .matches(SnapshotException::isFromNewerRelease)
                .withMessageContaining("999 of StateSnapshot");
    }

    @Test
    void aReleaseWithoutTheVersionInForceCannotDeclareItself() {
        Declare.Builder declare = Declare.newBuilder()
                .setPeer(Log.peer("n2"))
                .setProfile(Profile.newBuilder()
                        .setProcess(Log.PROCESS)
                        .setOldestVersion(NEXT)
                        .setNewestVersion(NEXT));
        assertThat(log.apply(Command.newBuilder().setDeclare(declare)).getMessage())
                .contains("does not run");
    }

    @Test
    void eachVersionHasItsOwnSettingsAndDefaults() {
        Setting<Long> changed = Setting.whole("changed", "30", 0, 99, "").withFormerDefaults(Map.of(3, "10", 5, "20"));
        Settings newest = Settings.defaults(
                List.of(changed, Setting.flag("added", true, "").addedIn(3)));
        assertThat(newest.under(2).effective()).isEqualTo(Map.of("changed", "10"));
        assertThat(newest.under(3).effective()).isEqualTo(Map.of("changed", "20", "added", "true"));
        assertThat(newest.under(4).get(changed)).isEqualTo(20);
        assertThat(newest.under(5).get(changed)).isEqualTo(30);
    }

    private void start(String id, int newest) {
        process++;
        log.declare(
                id,
                profile -> profile.setProcess(process)
                        .setOldestVersion(Versions.OLDEST)
                        .setNewestVersion(newest));
    }

    private VersionStatus version() {
        return log.status().getVersion();
    }

    private void assertStops(Entry.Builder entry, String why) {
        assertThatExceptionOfType(UnsupportedEntryException.class)
                .isThrownBy(() -> log.state.apply(100, entry.build()))
                .withMessageContainingAll("cannot apply entry 100", why);
    }
}
