package io.evenkeel.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.TextFormat;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.History;
import org.junit.jupiter.api.Test;

class StatusTextTest {
    @Test
    void showsGraceAWaitingHandoverAndAGapThatIsALowerBound() throws Exception {
        ClusterStatus status = TextFormat.parse("""
                leader: "n1" grace_millis: 2500 members { id: "n1" }
                handover { from: "n1" to: "n2" reason: "load" awaits_run: true }
                """, ClusterStatus.class);
        History history = TextFormat.parse("records { gap_millis: 2800 gap_is_at_least: true }", History.class);

        assertThat(StatusText.of(status))
                .anyMatch(line -> line.startsWith("Grace        2.5 s more"))
                .contains("Hand-over    from n1 to n2 (load), once the run in hand has ended");
        assertThat(HistoryText.table(history).get(1)).contains("at least 2800 ms");
        assertThat(HistoryText.inFull(history).get(0)).endsWith("gap at least 2800 ms");
    }

    @Test
    void showsWhenTheVersionRisesAndWhoHoldsTheNextBack() throws Exception {
        ClusterStatus status = TextFormat.parse("""
                members { id: "n1" }
                version { in_force: 2 supported: 3 rises_in_millis: 61000 held_back_by: ["n1", "n3"] }
                """, ClusterStatus.class);
        assertThat(StatusText.of(status)).contains("Version      2; rises to 3 in 2 minutes; 4 is held back by n1, n3");
    }

    @Test
    void showsTheVerdictTheNodesAndWhatIsAmiss() throws Exception {
        ClusterStatus status = TextFormat.parse("""
                node: "n2" leader: "n1" token: 17 cycle: 412 recommended: "n1" policy: "steady" mode: "advise"
                reason: "persisting" explanation: "n2 has been better for 2 cycles." move_progress: 0.5
                figures { key: "leader_cost" value: 12.5 }
                settings { key: "policy.window" value: "10" }
                capacity { action: "scale_out" nodes: 3 recommended_nodes: 4 explanation: "The level is 80." }
                warnings: "Sampling has no jitter."
                members { id: "n1" role: "leader" sample: 97 average: 91.25 }
                members { id: "n2" role: "candidate" sample: 4 average: 10
                          figures { key: "account" value: 150 } disagrees { key: "policy.window" value: "20" } }
                members { id: "n3" role: "demoted" why: "silent" sample_problem: "the load was NaN"
                          disagrees { key: "policy.window" value: "20" } }
                """, ClusterStatus.class);

        assertThat(String.join("\n", StatusText.of(status))).isEqualTo("""
                Leader       n1, token 17
                Recommended  n1
                Why          n2 has been better for 2 cycles. (persisting)
                Next move    [#####.....] 50% of the way there

                NODE  ROLE       LOAD  AVERAGE                ACCOUNT  NOTE
                n1    leader     97.0     91.3  [#########.]        -
                n2    candidate   4.0     10.0  [#.........]      150
                n3    demoted       -        -                      -  silent; no load: the load was NaN

                Policy       steady, mode advise (verdicts are not acted on)
                Figures      leader cost 12.5
                Capacity     scale out to 4 nodes. The level is 80.
                Disagreement policy.window is 10, but 20 in the configuration of n2, n3
                Warning      Sampling has no jitter.
                Seen by      n2 at cycle 412""");
    }
}
