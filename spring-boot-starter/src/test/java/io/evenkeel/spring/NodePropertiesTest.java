package io.evenkeel.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.ClassPathResource;

class NodePropertiesTest {
    private static final String MAP = "evenkeel.members: {n1: 'a:7400', n2: 'b:7400'}";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'Node_1=a:7400,app.2=b:7400'",
                "{Node_1: 'a:7400', app.2: 'b:7400'}",
                "['Node_1=a:7400', 'app.2=b:7400']",
                "[{Node_1: 'a:7400'}, {app.2: 'b:7400'}]",
                "[{id: Node_1, address: 'a:7400'}, {id: app.2, host: b, port: 7400}]"
            })
    void membersHaveTheFormsThatServeTakes(String members) throws IOException {
        assertThat(settings(Map.of(), "evenkeel:\n  members: " + members))
                .isEqualTo(Map.of("members", "Node_1=a:7400,app.2=b:7400"));
    }

    @Test
    void idsMayBeNumbers() throws IOException {
        assertThat(settings(Map.of(), "evenkeel.members: {0: 'a:7400', 1: 'b:7400'}"))
                .isEqualTo(Map.of("members", "0=a:7400,1=b:7400"));
    }

    @Test
    void variablesBindInBothSpellingsAndOverrideTheFile() throws IOException {
        Map<String, Object> variables = Map.of(
                "EVENKEEL_DATA_DIR", "/data",
                "EVENKEEL_FAILOVERTIMEOUT", "3s",
                "EVENKEEL_POLICY_CHANGE_DELTA", "4",
                "EVENKEEL_LOAD_WEIGHTS_CPU", "2",
                "EVENKEEL_MEMBERS", "n3=c:7400",
                "EVENKEEL_SERVICE_HOST", "set by Kubernetes");

        assertThat(settings(variables, MAP + "\nevenkeel.data-dir: /other"))
                .isEqualTo(Map.of(
                        "data-dir", "/data",
                        "failover-timeout", "3000ms",
                        "policy.change-delta", "4",
                        "load.weights.cpu", "2",
                        "members", "n3=c:7400"));
    }

    @Test
    void variableChangesOneMemberOfAMap() throws IOException {
        assertThat(settings(Map.of("EVENKEEL_MEMBERS_N2", "c:7400"), MAP)
                        .get("members")
                        .split(",", -1))
                .containsExactlyInAnyOrder("n1=a:7400", "n2=c:7400");
    }

    @Test
    void oneMemberOverAStringIsRefusedLestItFoundAClusterAlone() {
        assertThatThrownBy(() ->
                        settings(Map.of("EVENKEEL_MEMBERS_N2", "c:7400"), "evenkeel.members: n1=a:7400,n2=b:7400"))
                .hasMessageContaining("Write both in one form");
    }

    @Test
    void yamlHasBootsSpellingsDurationsPlaceholdersAndLists() throws IOException {
        String yaml = """
                evenkeel:
                  id: ${POD}
                  dataDir: /data/${POD}
                  drain_timeout: PT1M
                  max-grace: 500
                  bind: ${UNSET:}
                  jobs: [a, b]
                  tls: {disabled: yes}
                """;

        assertThat(settings(Map.of("POD", "app-0"), yaml))
                .isEqualTo(Map.of(
                        "id", "app-0",
                        "data-dir", "/data/app-0",
                        "drain-timeout", "60000ms",
                        "max-grace", "500ms",
                        "jobs", "a,b",
                        "tls.disabled", "true"));
    }

    @Test
    void metadataDescribesTheSettings() throws IOException {
        String json = new ClassPathResource("META-INF/spring-configuration-metadata.json").getContentAsString(UTF_8);

        assertThat(JsonParser.parseString(json).getAsJsonObject().getAsJsonArray("properties"))
                .map(JsonObject.class::cast)
                .map(property -> property.get("name") + " " + property.get("type") + " " + property.get("defaultValue"))
                .contains(
                        "\"evenkeel.standalone\" \"java.lang.Boolean\" \"false\"",
                        "\"evenkeel.failover-timeout\" \"java.time.Duration\" \"2s\"",
                        "\"evenkeel.data-dir\" \"java.lang.String\" null");
    }

    private static Map<String, String> settings(Map<String, Object> variables, String yaml) throws IOException {
        ConfigurableEnvironment environment = new AbstractEnvironment() {};
        environment
                .getPropertySources()
                .addLast(new SystemEnvironmentPropertySource(
                        StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME, variables));
        new YamlPropertySourceLoader()
                .load("file", new ByteArrayResource(yaml.getBytes(UTF_8)))
                .forEach(environment.getPropertySources()::addLast);
        ConfigurationPropertySources.attach(environment);
        return new NodeProperties(environment).settings();
    }
}
