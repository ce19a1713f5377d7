package io.evenkeel.cli.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.client.internal.tls.Identity;
import io.evenkeel.internal.config.NodeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

    @ParameterizedTest
    @CsvSource({"evenkeel.yaml, StatefulSet", "deployment.yaml, Deployment"})
    void podsCanFindEachOtherBeforeTheyAreReadyAndHaveProbesAndACertificate(String file, String kind)
            throws IOException {
        Object workload = find(file, kind, "evenkeel");
        Object pod = at(workload, "spec", "template", "spec");
        NodeConfig config = configOf(workload);

        assertThat(
                        config.discovery().isPresent()
                                ? config.expected()
                                : config.members().size())
                .isEqualTo(at(workload, "spec", "replicas"));
        assertThat(at(find(file, "Service", "evenkeel"), "spec", "publishNotReadyAddresses"))
                .isEqualTo(true);
        assertThat(config.httpBind()).contains("0.0.0.0");
        assertThat(at(pod, "containers").toString())
                .contains("name=http, containerPort=" + config.address().http().port());
        assertThat(at(pod, "volumes").toString()).contains("secretName=" + at(certificate(), "secretName"));
    }

    @Test
    void theCertificateIsAnyNodesAndCoversTheNamesThatAreAdvertised() throws IOException {
        List<String> names = ((List<?>) at(certificate(), "dnsNames"))
                .stream().map(Object::toString).toList();

        assertThat(at(certificate(), "commonName")).isEqualTo(Identity.ANY_NODE.name());
        assertThat(configOf(find("evenkeel.yaml", "StatefulSet", "evenkeel"))
                        .members()
                        .values())
                .map(address -> address.host().replaceFirst("[^.]+", "*"))
                .isSubsetOf(names);
        assertThat(configOf(find("deployment.yaml", "Deployment", "evenkeel"))
                        .discovery()
                        .orElseThrow()
                        .host())
                .isIn(names);
    }

    private static NodeConfig configOf(Object workload) {
        Object container = ((List<?>) at(workload, "spec", "template", "spec", "containers")).get(0);
        Map<String, String> environment = new HashMap<>();
        for (Object variable : (List<?>) at(container, "env")) {
            String value = at(variable, "value") instanceof String text ? text : "evenkeel-0";
            environment.put((String) at(variable, "name"), value.replace("$(NAMESPACE)", "default"));
        }
        if (environment.containsKey("EVENKEEL_DISCOVERY_DNS")) {
            // Or the node would look the name up to find its own address.
            environment.put("EVENKEEL_ADDRESS", "127.0.0.1:7400");
        }
        return NodeConfig.of(new NodeOptions().resolve(environment));
    }

    private static Object certificate() throws IOException {
        return at(find("cert-manager.yaml", "Certificate", "evenkeel"), "spec");
    }

    private static Object find(String file, String kind, String name) throws IOException {
        Iterable<Object> documents =
                new Yaml().loadAll(Files.readString(DEPLOY.resolve("kubernetes").resolve(file)));
        return StreamSupport.stream(documents.spliterator(), false)
                .filter(document -> at(document, "kind").equals(kind)
                        && at(document, "metadata", "name").equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static Object at(Object node, String... path) {
        Object found = node;
        for (String key : path) {
            found = ((Map<?, ?>) found).get(key);
        }
        return found;
    }
}
