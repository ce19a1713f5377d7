package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.Story.ROUND;
import static io.evenkeel.internal.protocol.sim.Story.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.state.log.Reasons;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlacementStoriesTest {
    @Test
    void hotNodeShedsThirtyJobsWithinTwentySeconds() {
        Story.tell(0, Map.of(), story -> {
            shareOut(story, 150);
            story.best().load = 95;

            story.await("an empty node", () -> heldBy(story, story.best()) == 0, 20 * SECOND);
            assertThat(story.lastMove().getReason()).isEqualTo(Reasons.LOAD);
            assertThat(story.view().status().getVacantJobs()).isZero();
        });
    }

    @Test
    void drainedLeaderIsEmptyWithinASecondAndGetsItsShareBack() {
        Story.tell(0, Map.of(), story -> {
            shareOut(story, 50);
            story.world.operator.drain(story.leader, true);
            story.world.run(SECOND);
            assertThat(heldBy(story, story.leader)).isZero();
            assertThat(story.view().defaultJob().getHolder()).isEqualTo(story.best().id);

            story.world.operator.drain(story.leader, false);
            story.await("its share", () -> heldBy(story, story.leader) == 10, 8 * SECOND);
        });
    }

    @Test
    void costsReachTheLogAndThenLeaveItQuiet() {
        Story.tell(0, Map.of(), story -> {
            List<String> jobs = shareOut(story, 1_000);
            story.world.machines.forEach(machine -> jobs.forEach(job -> machine.costs.put(job, 0.01)));
            story.world.run(2 * ROUND);
            assertThat(story.view().status().getMembersList()).allMatch(member -> member.getJobsCost() == 2);

            int entries = story.world.log.last();
            story.world.run(5 * ROUND);
            assertThat(story.world.log.last() - entries).isLessThanOrEqualTo(6);
        });
    }

    private static List<String> shareOut(Story story, int count) {
        List<String> jobs = names(count);
        story.world.machines.forEach(machine -> story.offer(machine, jobs));
        story.world.run(15 * SECOND);
        assertThat(story.world.machines).allMatch(machine -> heldBy(story, machine) == count / 5);
        return jobs;
    }

    private static long heldBy(Story story, Machine machine) {
        return story.view().status().getMembersList().stream()
                .filter(member -> member.getId().equals(machine.id))
                .mapToLong(MemberStatus::getNamedJobs)
                .sum();
    }

    private static List<String> names(int count) {
        return IntStream.range(0, count).mapToObj(i -> "job-" + i).toList();
    }
}
