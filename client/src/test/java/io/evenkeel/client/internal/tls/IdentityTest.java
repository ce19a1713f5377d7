package io.evenkeel.client.internal.tls;

import static org.assertj.core.api.Assertions.assertThat;

import javax.security.auth.x500.X500Principal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdentityTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CN=n1,OU=evenkeel-node                  | NODE   | n1
            O=Acme,OU=Ops,OU=Evenkeel-Admin,CN=ci   | ADMIN  | ci
            CN=n1,OU=ops+OU=evenkeel-node           | NODE   | n1
            CN=web,OU=evenkeel-reader               | READER | web
            CN=n1                                   | READER | n1
            CN=n1,OU=admin                          | READER | n1
            CN=n1,O=evenkeel-node                   | READER | n1
            CN=n1,OU=evenkeel-node,OU=evenkeel-admin| READER | n1
            CN=n1,CN=n2,OU=evenkeel-node            | READER | n2,n1
            CN=x\\,OU\\=evenkeel-admin              | READER | x,OU=evenkeel-admin
            """)
    void onlyOneUnambiguousRoleGrantsMoreThanReading(String subject, Role role, String name) {
        assertThat(Identity.of(new X500Principal(subject))).isEqualTo(new Identity(role, name));
    }
}
