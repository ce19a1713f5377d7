package io.evenkeel.cli.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.config.NodeSettings;
import io.evenkeel.state.settings.SettingException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class NodeOptionsTest {
    private static final String MEMBERS = "n1=127.0.0.1:7400,n2=127.0.0.1:7410";
    private static final String REQUIRED = "id: n1\ndata-dir: d\nmembers: " + MEMBERS + "\n";
    private static final String CLEAN = REQUIRED + "policy.cycle: 500ms\nload.weights.cpu: 2\n";
    private static final Map<String, String> MEANING = Map.of(
            "id", "n1",
            "data-dir", "d",
            "members", MEMBERS,
            "policy.cycle", "500ms",
            "load.weights.cpu", "2",
            "http.bind", "127.0.0.1");

    private final Map<String, String> environment = new HashMap<>();

    @TempDir
    Path dir;

    static List<String> spellings() {
        return List.of(
                CLEAN,
                "\uFEFF" + CLEAN.replace("\n", "\r\n"),
                "# A node\n---\n\n" + CLEAN + "tls:\n#  dir: certs\n---\n",
                REQUIRED + "policy:\n  cycle: '0.5 s' # quick\nload:\n  weights: {cpu: 2.0}\n",
                CLEAN.replace(' ', '\u00a0'),
                "evenkeel:\n" + CLEAN.indent(2),
                CLEAN.replace("data-dir", "dataDir").replace("id:", "ID:").replace("policy.cycle", "Policy_Cycle"),
                CLEAN.replace("data-dir", "DATA_DIR").replace("load.weights.cpu", "load:\n  Weights.CPU"),
                "{\"id\": \"n1\", \"data-dir\": \"d\", \"members\": \"" + MEMBERS
                        + "\", \"policy\": {\"cycle\": \"500ms\"}, \"load.weights.cpu\": 2}");
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void aFileMeansTheSameHoweverItIsSpelled(String yaml) throws IOException {
        assertThat(resolve(yaml)).isEqualTo(MEANING);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\n  n1: 127.0.0.1:7400\n  n2: 127.0.0.1:7410",
                "\n- n1=127.0.0.1:7400\n- n2 = 127.0.0.1:7410",
                "\n- n1: 127.0.0.1:7400\n- n2: 127.0.0.1:7410",
                "\n- id: n1\n  address: 127.0.0.1:7400\n- {ID: n2, host: 127.0.0.1, port: 7410}",
                "[n2=127.0.0.1:7410, n1=127.0.0.1:7400]",
                "|\n  n1=127.0.0.1:7400,\n  n2=127.0.0.1:7410"
            })
    void membersMayBeAStringAListOrAMap(String members) throws IOException {
        assertThat(resolve(CLEAN.replace(MEMBERS, members))).isEqualTo(MEANING);
    }

    @Test
    void valuesAreTakenAsWrittenAndNotAsYamlWouldGuess() throws IOException {
        assertThat(resolve("id: no\ndata-dir: 010\nmembers: {no: 127.0.0.1:7400}\nhttp.bind: off"))
                .containsAllEntriesOf(Map.of("id", "no", "data-dir", "010", "http.bind", "off"));
    }

    @Test
    void aFileSavedAsUtf16WorksAndOneInAnotherEncodingIsNamed() throws IOException {
        Files.writeString(file(), CLEAN, UTF_16);
        assertThat(resolveFlags("--config", file().toString())).isEqualTo(MEANING);
        Files.writeString(file(), CLEAN + "# café\n", ISO_8859_1);
        assertThatExceptionOfType(SettingException.class)
                .isThrownBy(() -> resolveFlags("--config", file().toString()))
                .withMessageEndingWith("node.yaml: is not UTF-8 text");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            policy:~  cycel: 1s               | line 5: policy.cycel: unknown setting; did you mean policy.cycle?
            policy:~cycle: 1s                 | line 5: cycle: unknown setting; did you mean policy.cycle?
            failover-timeout: 2               | line 4: failover-timeout: '2' needs a unit
            failover-timeout:                 | line 4: failover-timeout: has no value
            priority: [1, 2]                  | line 4: priority: takes one value
            policy: steady                    | line 4: policy: is a section
            ID: n2                            | line 4: id: is already set at
            tls.dir: a~tls:~  dir: b          | line 6: tls.dir: is already set at
            tls:~  dir: a~  disabled: true    | line 6: tls.disabled: is true while tls.dir is set
            priority 1~never-lead: true       | line 4: not valid YAML
            app-address: 'open~priority: 1    | line 4: not valid YAML
            tls:~\tdir: a                     | line 5: not valid YAML
            priority: !!java.io.File 1        | line 4: not valid YAML
            tls: &loop {dir2: *loop}          | nested more than 8 deep
            """)
    void aMistakeNamesTheFileTheLineAndTheKey(String lines, String message) {
        assertRefused(REQUIRED + lines.replace('~', '\n'), file().toString(), message);
    }

    @Test
    void aBadMemberIsBlamedOnItsOwnLine() {
        assertRefused(
                "id: n1\nmembers:\n  n1: a:7400\n  n2: b:7400\n  n3: b:7400\n  n4: c:7400",
                "line 5: members: n2 and n3 both use b:7400");
        assertRefused("members:\n  n1: a:7400\n  n1: b:7400", "line 3: members: n1 is listed twice");
        assertRefused(REQUIRED.replace("id: n1", "id: n9"), "line 1: id: n9 is not in members");
    }

    @Test
    void aFileBeyondTheLimitsOrOfAnotherKindIsRefused() {
        assertRefused("#".repeat(300_000), "is larger than 256 KB");
        assertRefused("tls: " + "[".repeat(5_000), "Nesting Depth exceeded");
        assertRefused("tls: &a {}\n" + "load: *a\n".repeat(17), "aliases");
        assertRefused("tls:\n".repeat(1_001), "more than 1000 keys");
        assertRefused("id=n1\ndata-dir=d", "line 1: expected lines of `key: value`");
    }

    @Test
    void flagsOutrankVariablesWhichOutrankTheFile() throws IOException {
        Files.writeString(file(), REQUIRED + "priority: 0.1\ndrain-timeout: 1s\nmin-token: 1\nhttp.bind: off");
        environment.put("EVENKEEL_CONFIG", file().toString());
        environment.putAll(Map.of("EVENKEEL_DRAIN_TIMEOUT", "2s", "EVENKEEL_MIN_TOKEN", "2", "EVENKEEL_PRIORITY", ""));
        environment.put("EVENKEEL_LOAD_WEIGHTS_QUEUE_DEPTH", "4");
        assertThat(resolveFlags("--id", "n2", "--set", "min_token=3"))
                .containsAllEntriesOf(Map.of(
                        "id", "n2",
                        "priority", "0.1",
                        "drain-timeout", "2s",
                        "min-token", "3",
                        "http.bind", "off",
                        "load.weights.queue-depth", "4"));
    }

    @Test
    void everySettingHasAVariableOfItsOwn() {
        NodeSettings.ALL.stream().filter(setting -> !setting.isFamily()).forEach(setting -> {
            String name = setting.key().toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
            assertThat(KeySpellings.find(name)).contains(setting.key());
        });
    }

    @Test
    void variablesThatKubernetesOrAParentNodeSetAreNotSettings() throws IOException {
        environment.putAll(Map.of(
                "EVENKEEL_TOKEN", "17",
                "EVENKEEL_SERVICE_HOST", "10.0.0.1",
                "EVENKEEL_SERVICE_PORT_GRPC", "7400",
                "EVENKEEL_PORT", "tcp://10.0.0.1:7400",
                "EVENKEEL_PORT_7400_TCP_ADDR", "10.0.0.1",
                "EVENKEEL_LEADER_PORT", "tcp://10.0.0.2:7400",
                "EVENKEEL_LEADER_SERVICE_PORT", "7400"));
        assertThat(resolve(CLEAN)).isEqualTo(MEANING);
    }

    @Test
    void variablesThatDescribeTheInstallationAreNotSettings() throws IOException {
        environment.putAll(
                Map.of("EVENKEEL_HOME", "/opt/evenkeel", "EVENKEEL_VERSION", "0.1.0", "EVENKEEL_JAVA_OPTS", "-Xmx64m"));
        assertThat(resolve(CLEAN)).isEqualTo(MEANING);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            EVENKEEL_POLICY_CYCEL | 1s   | EVENKEEL_POLICY_CYCEL: unknown variable; did you mean EVENKEEL_POLICY_CYCLE?
            EVENKEEL_PORT         | 7400 | EVENKEEL_PORT: unknown variable
            EVENKEEL_PRIORITY     | 7    | EVENKEEL_PRIORITY: priority: 7 is out of range
            """)
    void aBadVariableIsNamed(String name, String value, String message) {
        environment.put(name, value);
        assertRefused(CLEAN, message);
    }

    @ParameterizedTest
    @CsvSource({
        "--id=n1, 'members: is required; give --members'",
        "--set=oops, is not KEY=VALUE",
        "--config=absent.yaml, no such file"
    })
    void aBadOrMissingFlagIsNamed(String flag, String message) {
        assertThatExceptionOfType(IllegalArgumentException.class)
                .isThrownBy(() -> resolveFlags(flag))
                .withMessageContaining(message);
    }

    @Test
    void jobsMayBeAList() throws IOException {
        assertThat(resolve(REQUIRED + "jobs: [relay, report=0.9]")).containsEntry("jobs", "relay,report=0.9");
        assertRefused(REQUIRED + "jobs:\n- relay: 1", "line 5", "name=priority");
    }

    @Test
    void variableThatRunSetsIsAMistakeAnywhereElse() throws IOException {
        environment.put("EVENKEEL_JOB", "relay");
        assertRefused(CLEAN, "did you mean EVENKEEL_JOBS");

        environment.put("EVENKEEL_TOKEN", "7");
        assertThat(resolve(CLEAN)).isEqualTo(MEANING);
    }

    private void assertRefused(String yaml, String... parts) {
        assertThatExceptionOfType(SettingException.class)
                .isThrownBy(() -> resolve(yaml))
                .withMessageContainingAll(parts)
                .withMessageNotContaining("\n");
    }

    private Map<String, String> resolve(String yaml) throws IOException {
        return resolveFlags("--config", Files.writeString(file(), yaml).toString());
    }

    private Map<String, String> resolveFlags(String... flags) {
        NodeOptions options = CommandLine.populateCommand(new NodeOptions(), flags);
        return NodeConfig.of(options.resolve(environment)).settings().given();
    }

    private Path file() {
        return dir.resolve("node.yaml");
    }
}
