package io.evenkeel.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MailboxTest {
    @Test
    void mailboxThatNobodyReadsAnyMoreKeepsNothing() {
        Mailbox mailbox = new Mailbox("n1");
        List<String> delivered = new ArrayList<>();
        mailbox.post(core -> delivered.add("before"));

        mailbox.close();
        mailbox.post(core -> delivered.add("after"));

        mailbox.deliverTo(null);
        assertThat(delivered).isEmpty();
    }
}
