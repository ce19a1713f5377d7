package io.evenkeel.internal.application;

import io.evenkeel.JobBuilder;
import io.evenkeel.LeaderWork;
import io.evenkeel.LeadershipListener;
import io.evenkeel.LoadSource;
import io.evenkeel.WorkMeter;
import io.evenkeel.client.internal.JobNames;
import io.evenkeel.internal.config.JobList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the application has asked for one job. */
public final class JobSpec implements JobBuilder {
    final String name;
    final List<LeadershipListener> listeners = new ArrayList<>();
    final List<Function<NodeContext, Application>> applications = new ArrayList<>();

    @Nullable
    LeaderWork work;

    @Nullable
    Double priority;

    @Nullable
    WorkMeter meter;

    @Nullable
    LoadSource figure;

    public JobSpec(String name) {
        this.name = JobNames.check(name);
    }

    @Override
    public JobSpec whileLeader(LeaderWork leaderWork) {
        if (work != null) {
            throw new IllegalStateException("whileLeader was called twice for the job '" + name
                    + "', but a job runs one LeaderWork; give each work a name of its own");
        }
        work = Objects.requireNonNull(leaderWork);
        return this;
    }

    @Override
    public JobSpec listener(LeadershipListener listener) {
        listeners.add(Objects.requireNonNull(listener));
        return this;
    }

    @Override
    public JobSpec priority(double value) {
        priority = JobList.checkPriority(name, value);
        return this;
    }

    @Override
    public JobSpec cost(WorkMeter workMeter) {
        requireFirstCost();
        meter = Objects.requireNonNull(workMeter);
        return this;
    }

    @Override
    public JobSpec cost(LoadSource source) {
        requireFirstCost();
        figure = Objects.requireNonNull(source);
        return this;
    }

    /** Adds an application that is made as the job is offered, and closed with the node. */
    public JobSpec application(Function<NodeContext, Application> maker) {
        applications.add(maker);
        return this;
    }

    public JobSpec copy() {
        JobSpec copy = new JobSpec(name);
        copy.listeners.addAll(listeners);
        copy.applications.addAll(applications);
        copy.work = work;
        copy.priority = priority;
        copy.meter = meter;
        copy.figure = figure;
        return copy;
    }

    private void requireFirstCost() {
        if (meter != null || figure != null) {
            throw new IllegalStateException(
                    "the job '" + name + "' was given two costs; give one figure, or one WorkMeter for all its work");
        }
    }
}
