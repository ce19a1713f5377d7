package io.evenkeel.cli.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.config.NodeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;
import picocli.CommandLine;

/** The files under deploy/ give settings that a node accepts, and agree with themselves. */
class DeploymentFilesTest {
    private static final Path DEPLOY = Path.of("../deploy");

    @Test
    void theSystemdSettingsAreValidAndUseTheUnitsStateDirectory() {
        NodeOptions options =
                CommandLine.populateCommand(new NodeOptions(), "--config", DEPLOY + "/systemd/evenkeel.yaml");
        NodeConfig config = NodeConfig.of(options.resolve(Map.of()));
        assertThat(config.tlsDir()).isPresent();
        assertThat(DEPLOY.resolve("systemd/evenkeel.service"))
                .content()
                .contains("StateDirectory=" + Path.of("/var/lib").relativize(config.dataDir()));
    }

    @Test
    void thePodsEnvironmentListsEveryReplicaEachWithACertificateAndReachableProbes() throws IOException {
        Object set = StreamSupport.stream(
                        new Yaml()
                                .loadAll(Files.readString(DEPLOY.resolve("kubernetes/evenkeel.yaml")))
                                .spliterator(),
                        false)
                .filter(document -> at(document, "kind").equals("StatefulSet"))
                .findFirst()
                .orElseThrow();
        Object pod = at(set, "spec", "template", "spec");
        Object container = ((List<?>) at(pod, "containers")).get(0);
        Map<String, String> environment = new HashMap<>();
        for (Object variable : (List<?>) at(container, "env")) {
            String value = at(variable, "value") instanceof String text ? text : "evenkeel-0";
            environment.put((String) at(variable, "name"), value.replace("$(NAMESPACE)", "default"));
        }

        NodeConfig config = NodeConfig.of(new NodeOptions().resolve(environment));

        assertThat(config.members()).hasSize((Integer) at(set, "spec", "replicas"));
        assertThat(config.members().keySet())
                .allSatisfy(id -> assertThat(at(pod, "volumes").toString()).contains("nodes/" + id + "/tls.key"));
        assertThat(config.httpBind()).contains("0.0.0.0");
        assertThat(at(container, "ports").toString())
                .contains("name=http, containerPort=" + config.address().http().port());
    }

    private static Object at(Object node, String... path) {
        Object found = node;
        for (String key : path) {
            found = ((Map<?, ?>) found).get(key);
        }
        return found;
    }
}
