package io.evenkeel.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.cli.Invocation;
import io.grpc.Status;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndpointChoiceTest {
    private FakeAdmin a;
    private FakeAdmin b;

    @BeforeEach
    void start() throws Exception {
        a = new FakeAdmin("a");
        b = new FakeAdmin("b");
    }

    @AfterEach
    void stop() throws Exception {
        a.close();
        b.close();
    }

    @Test
    void statusSkipsAFrozenEndpoint() {
        a.frozen = true;
        assertThat(run("status", "--json").json().get("node").getAsString()).isEqualTo("b");
    }

    @Test
    void statusPrefersAHealthyNodeButShowsAProblemIfThatIsAll() throws Exception {
        a.status = a.status.toBuilder().setProblem("cut off").build();
        assertThat(run("status", "--json").json().get("node").getAsString()).isEqualTo("b");
        b.close();
        assertThat(run("status").out()).startsWith("Problem      a: cut off");
    }

    @Test
    void aReleaseWithoutNamedJobsIsNotMadeToActOnTheDefaultOne() {
        for (String command : List.of("transfer", "history", "watch")) {
            assertThat(run(command, "--job", "relay").err()).hasLineCount(1).contains("its release is too old");
        }
        assertThat(a.transfers).hasValue(0);
    }

    @Test
    void changeGoesToTheEndpointThatAnswers() throws Exception {
        a.close();
        assertThat(run("transfer", "n2").out()).startsWith("n2 leads");
        assertThat(b.transfers).hasValue(1);
    }

    @ParameterizedTest
    @CsvSource({"NOT_FOUND,2,false", "FAILED_PRECONDITION,1,false", "PERMISSION_DENIED,1,false", "UNAVAILABLE,1,true"})
    void failedChangeIsNeverRepeated(Status.Code code, int exit, boolean outcomeUnknown) {
        a.transferResult = b.transferResult = code.toStatus().withDescription("the cause");
        Invocation transfer = run("transfer");
        assertThat(transfer.code()).isEqualTo(exit);
        assertThat(transfer.err()).hasLineCount(1).contains("the cause");
        assertThat(transfer.err().contains("may yet take effect")).isEqualTo(outcomeUnknown);
        assertThat(a.transfers.get() + b.transfers.get()).isOne();
    }

    @Test
    void changeIsNotSentToANodeWithoutAMajority() {
        a.status = b.status = a.status.toBuilder().setProblem("cut off").build();
        assertThat(run("transfer", "--timeout", "2s").err()).contains("cut off; nothing was changed");
        assertThat(a.transfers.get() + b.transfers.get()).isZero();
    }

    @Test
    void unansweredChangeIsReportedAsUnknown() {
        a.transferResult = b.transferResult = null;
        assertThat(run("transfer", "--timeout", "3s").err()).contains("no answer in time", "check 'evenkeel history'");
        assertThat(a.transfers.get() + b.transfers.get()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"leader", "watch", "watch --csv", "status", "history", "transfer", "mode", "settings", "members"})
    void withNoClusterEveryCommandFailsInOneLine(String command) throws Exception {
        a.close();
        b.close();
        Invocation failed = run(command.split(" "));
        assertThat(failed.code()).isOne();
        assertThat(failed.out()).isEmpty();
        assertThat(failed.err()).hasLineCount(1).contains(a.address() + ": connection refused", b.address());
    }

    @Test
    void textFromTheClusterCannotControlTheTerminal() throws Exception {
        String codes = "\u001b[2J\u009b1m\r\n\u202e";
        a.status = a.status.toBuilder().setProblem("x" + codes + "y").build();
        a.transferResult = Status.ABORTED.withDescription(codes);
        b.close();
        assertThat(run("status").out()).contains("x?[2J?1m???y");
        Invocation json = run("status", "--json");
        assertThat(json.out()).matches("[ -~]*\n");
        assertThat(json.json().get("problem").getAsString()).isEqualTo(a.status.getProblem());
        a.status = a.status.toBuilder().clearProblem().build();
        assertThat(run("transfer").err()).isEqualTo("evenkeel: ?[2J?1m???\n");
    }

    private Invocation run(String... args) {
        return Invocation.run(Stream.concat(Stream.of(args), Stream.of("--endpoints", a.address() + "," + b.address()))
                .toArray());
    }
}
