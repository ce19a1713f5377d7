package io.evenkeel.state.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.JobState;
import io.evenkeel.state.log.Limits;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobsTest {
    @Test
    void marksOfFormerJobsAreHashedAndTheOldestMakesRoom() {
        Jobs jobs = new Jobs(List.of());
        for (int i = 0; i < Limits.MAX_NAMED_JOBS; i++) {
            jobs.put(JobState.newBuilder().setName("job" + i).setToken(i + 1).setMark(i));
        }
        assertThat(jobs.hash()).isNotEqualTo(new Jobs(List.of()).hash());

        jobs.put(JobState.newBuilder().setName("another").setToken(2).setMark(7));

        assertThat(jobs.recall("job0")).isEmpty();
        assertThat(jobs.recall("job1")).isPresent();
        assertThat(jobs.recall("another")).isPresent();
        assertThat(new Jobs(jobs.save()).hash()).isEqualTo(jobs.hash());
    }
}
