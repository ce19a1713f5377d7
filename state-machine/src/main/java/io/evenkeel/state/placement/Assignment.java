package io.evenkeel.state.placement;

import io.evenkeel.proto.internal.JobState;
import io.evenkeel.state.members.Member;

/** Where a job should go. */
public record Assignment(JobState job, Member target) {}
