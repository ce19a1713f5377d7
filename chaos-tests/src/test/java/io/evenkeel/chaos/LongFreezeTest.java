package io.evenkeel.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.process.Signal;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Left to its defaults, Ratis closes a server that has been paused for a minute. */
class LongFreezeTest extends RealCluster {
    LongFreezeTest() {
        super(3);
    }

    @Test
    void processFrozenForMoreThanAMinuteRejoinsAndCountsTowardTheMajority() throws Exception {
        Event first = waits.calm();

        cluster.process(first.source()).signal(Signal.STOP);
        Thread.sleep(62_000);
        cluster.process(first.source()).signal(Signal.CONT);
        Event second = waits.calm();
        assertThat(second.source()).isNotEqualTo(first.source());
        cluster.kill(List.of(second.source()));

        assertThat(waits.successorTo(second).token()).isGreaterThan(second.token());
    }
}
