package io.evenkeel.client.internal.tls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that OpenSSL makes work here. Skipped where OpenSSL 3 is not installed. */
class OpensslTest {
    private static final String NEW_EC_KEY = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";

    @TempDir
    Path dir;

    @BeforeEach
    void makeAuthority() throws Exception {
        try {
            assumeTrue(openssl("version").startsWith("OpenSSL 3"), "needs OpenSSL 3");
        } catch (IOException e) {
            abort("needs the openssl command");
        }
        openssl("req -x509 " + NEW_EC_KEY + " -subj /CN=root -keyout ca.key -out ca.crt");
    }

    @ParameterizedTest
    @CsvSource({
        "genpkey -algorithm RSA -out tls.key, BEGIN PRIVATE KEY",
        "genrsa -traditional -out tls.key, BEGIN RSA PRIVATE KEY",
        "ecparam -genkey -name prime256v1 -out tls.key, BEGIN EC PRIVATE KEY",
        "ecparam -genkey -name secp384r1 -noout -out tls.key, BEGIN EC PRIVATE KEY",
        "genpkey -algorithm ED25519 -out tls.key, BEGIN PRIVATE KEY"
    })
    void everyUsualFormOfKeyWorks(String makeKey, String header) throws Exception {
        openssl(makeKey);
        assertThat(dir.resolve("tls.key")).content().contains(header);
        certify("ca", "");
        assertNodeServesItself();
    }

    @Test
    void aChainThroughAnIntermediateCaWorks() throws Exception {
        openssl("req -x509 " + NEW_EC_KEY
                + " -subj /CN=middle -CA ca.crt -CAkey ca.key -keyout middle.key -out middle.crt");
        openssl("ecparam -genkey -name prime256v1 -out tls.key");
        certify("middle", "");
        Path chain = dir.resolve("tls.crt");
        Files.writeString(chain, Files.readString(chain) + Files.readString(dir.resolve("middle.crt")));
        assertNodeServesItself();
    }

    @Test
    void aPassphraseOrAMissingUsageIsNamed() throws Exception {
        openssl("ecparam -genkey -name prime256v1 -out tls.key");
        certify("ca", " -addext extendedKeyUsage=serverAuth");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TlsFiles.forNode(dir, "n1"))
                .withMessageContaining("lacks the extended key usage clientAuth");
        for (String locked : List.of(
                "genpkey -algorithm ED25519 -aes128 -pass pass:secret",
                "genrsa -traditional -aes128 -passout pass:secret")) {
            openssl(locked + " -out tls.key");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> TlsFiles.forNode(dir, "n1"))
                    .withMessageContaining("has a passphrase");
        }
    }

    private void certify(String issuer, String options) throws Exception {
        openssl("req -x509 -key tls.key -subj /OU=evenkeel-node/CN=n1 -addext basicConstraints=CA:false -out tls.crt"
                + " -CA " + issuer + ".crt -CAkey " + issuer + ".key" + options);
    }

    private void assertNodeServesItself() throws IOException {
        TlsFiles files = TlsFiles.forNode(dir, "n1");
        try (EchoServer server = new EchoServer(files)) {
            assertThat(server.call(files.channelCredentials("n1"))).isEqualTo("node 'n1'");
        }
    }

    private String openssl(String arguments) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(("openssl " + arguments).split(" "))
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
