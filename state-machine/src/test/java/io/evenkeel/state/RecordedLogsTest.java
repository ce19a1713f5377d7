package io.evenkeel.state;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Revision;
import io.evenkeel.proto.internal.SetSettings;
import io.evenkeel.proto.internal.StateSnapshot;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Reasons;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.Settings;
import io.evenkeel.state.version.Versions;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds each cluster version to what was recorded of it. A failure means that two releases would disagree on one log.
 * With {@code -Drecord} the newest version is recorded again, which is right only until it is released.
 */
class RecordedLogsTest {
    private static final String ADVICE =
            "cluster version %d has changed: gate the change, or record it again if unreleased (docs/versions.md)";
    private static final int ENTRIES = 1_000;
    private static final int SEEDS = 100;
    private static final int ENTRIES_PER_DIGEST = 50;
    private static final List<String> POLICIES =
            List.of(PolicySettings.NAME.range().split(", "));

    static IntStream versions() {
        return IntStream.rangeClosed(Versions.OLDEST, Versions.CURRENT);
    }

    static Stream<Arguments> logs() {
        return versions().boxed().flatMap(version -> POLICIES.stream().map(policy -> Arguments.of(version, policy)));
    }

    @BeforeAll
    static void recordIfAsked() throws IOException {
        if (Boolean.getBoolean("record")) {
            int version = Versions.CURRENT;
            Files.createDirectories(file(version, ""));
            Files.write(file(version, "schema.txt"), schema(version));
            for (String policy : POLICIES) {
                List<Entry> log = IntStream.range(0, SEEDS)
                        .mapToObj(seed -> generate(version, policy, seed))
                        .filter(drawn -> eventsIn(drawn).containsAll(eventsWanted(policy)))
                        .findFirst()
                        .orElseThrow();
                write(log, file(version, policy + ".log.gz"));
                Files.write(file(version, policy + ".txt"), digests(log));
            }
        }
    }

    @ParameterizedTest(name = "version {0}, {1}")
    @MethodSource("logs")
    void aRecordedLogGivesItsDigests(int version, String policy) throws IOException {
        assertThat(digests(read(file(version, policy + ".log.gz"))))
                .as(ADVICE, version)
                .containsExactlyElementsOf(Files.readAllLines(file(version, policy + ".txt")));
    }

    @ParameterizedTest(name = "version {0}, {1}")
    @MethodSource("logs")
    void aRecordedLogHasMovesForLoadRenewedSessionsAndNamedJobs(int version, String policy) throws IOException {
        assertThat(eventsIn(read(file(version, policy + ".log.gz")))).containsAll(eventsWanted(policy));
    }

    @ParameterizedTest(name = "version {0}")
    @MethodSource("versions")
    void aVersionKeepsItsFieldsAndSettings(int version) throws IOException {
        assertThat(schema(version))
                .as(ADVICE, version)
                .containsExactlyElementsOf(Files.readAllLines(file(version, "schema.txt")));
    }

    private static Path file(int version, String name) {
        return Path.of("src", "test", "recorded", "version-" + version, name);
    }

    private static List<String> eventsWanted(String policy) {
        return List.of("moved by " + policy, "renewed", "named job");
    }

    private static SortedSet<String> eventsIn(List<Entry> log) {
        SortedSet<String> seen = new TreeSet<>();
        ClusterState state = new ClusterState();
        for (Entry entry : log) {
            state.apply(state.view().index() + 1, entry);
            ClusterView view = state.view();
            if (view.defaultJob().getIntent().getReason().equals(Reasons.LOAD)) {
                seen.add("moved by " + view.status().getPolicy());
            }
            if (view.sessions().stream().anyMatch(session -> session.getSerial() > 0)) {
                seen.add("renewed");
            }
            if (view.jobs().values().stream().filter(Jobs::isHeld).count() > 1) {
                seen.add("named job");
            }
        }
        return seen;
    }

    /** Random entries, with the policy put back whenever they change it. */
    private static List<Entry> generate(int version, String policy, int seed) {
        RandomEntries entries = new RandomEntries(seed, 0.005);
        ClusterState state = new ClusterState();
        List<Entry> log = new ArrayList<>();
        while (log.size() < ENTRIES) {
            ClusterView view = state.view();
            Entry.Builder entry = view.status().getPolicy().equals(policy)
                    ? entries.next(view).toBuilder()
                    : Entry.newBuilder()
                            .addCommands(Command.newBuilder()
                                    .setSetSettings(SetSettings.newBuilder()
                                            .putSettings(PolicySettings.NAME.key(), policy)
                                            .setRevision(Revision.newBuilder()
                                                    .setNumber(view.revision().getNumber() + 1))));
            log.add(entry.setVersion(version).build());
            state.apply(log.size(), entry.build());
        }
        return log;
    }

    /** Each line covers all cycles before it, so that a difference which fades is seen too. */
    private static List<String> digests(List<Entry> log) {
        ClusterState state = new ClusterState();
        List<String> lines = new ArrayList<>();
        StringBuilder all = new StringBuilder();
        state.onCycle(status -> all.append(status.getDigest()));
        for (int index = 1; index <= log.size(); index++) {
            state.apply(index, log.get(index - 1));
            if (index % ENTRIES_PER_DIGEST == 0) {
                lines.add("%d %s %08x"
                        .formatted(
                                index,
                                state.view().status().getDigest(),
                                all.toString().hashCode()));
            }
        }
        return lines;
    }

    private static SortedSet<String> schema(int version) {
        SortedSet<String> lines = new TreeSet<>();
        addFields(Entry.getDescriptor(), version, lines);
        addFields(StateSnapshot.getDescriptor(), version, lines);
        Settings defaults = PolicySettings.defaults().under(version);
        defaults.declared()
                .forEach(setting -> lines.add(setting.key() + " = "
                        + defaults.effective().get(setting.key()) + " (" + setting.range() + ")"));
        return lines;
    }

    private static void addFields(Descriptor type, int version, SortedSet<String> lines) {
        for (FieldDescriptor field : type.getFields()) {
            if (Versions.has(version, field)
                    && lines.add(field.getFullName() + " = " + field.getNumber() + " (" + field.getType() + ")")
                    && field.getType() == FieldDescriptor.Type.MESSAGE) {
                addFields(field.getMessageType(), version, lines);
            }
        }
    }

    private static void write(List<Entry> log, Path file) throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            for (Entry entry : log) {
                entry.writeDelimitedTo(out);
            }
        }
    }

    private static List<Entry> read(Path file) throws IOException {
        List<Entry> log = new ArrayList<>();
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            for (Entry entry = Entry.parseDelimitedFrom(in); entry != null; entry = Entry.parseDelimitedFrom(in)) {
                log.add(entry);
            }
        }
        return log;
    }
}
