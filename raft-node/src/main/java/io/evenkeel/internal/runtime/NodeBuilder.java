package io.evenkeel.internal.runtime;

import com.codahale.metrics.MetricRegistry;
import com.google.common.collect.Maps;
import io.evenkeel.Evenkeel;
import io.evenkeel.JobBuilder;
import io.evenkeel.LoadSource;
import io.evenkeel.internal.application.Application;
import io.evenkeel.internal.application.JobSpec;
import io.evenkeel.internal.application.NodeContext;
import io.evenkeel.internal.config.JobList;
import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.config.Standalone;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the application has asked for. */
public final class NodeBuilder implements Evenkeel.Builder {
    private final Map<String, String> settings = new HashMap<>();
    private final Map<String, JobSpec> jobs = new LinkedHashMap<>();
    final Map<String, LoadSource> gauges = new TreeMap<>();

    @Nullable
    LoadSource load;

    @Nullable
    BooleanSupplier eligibleWhen;

    @Nullable
    MetricRegistry metrics;

    Predicate<String> reachable = id -> true;
    boolean onFreshPorts;
    boolean standalone;
    boolean withoutDefaultJob;

    @Override
    public NodeBuilder set(String key, String value) {
        settings.put(Objects.requireNonNull(key, "key"), Objects.requireNonNull(value, key));
        return this;
    }

    @Override
    public NodeBuilder offer(String job, Consumer<JobBuilder> description) {
        description.accept(job(job));
        return this;
    }

    @Override
    public NodeBuilder load(LoadSource source) {
        requireFirst(load, "load was called twice, but a node has one source; add the other with gauge(name, source)");
        load = Objects.requireNonNull(source);
        return this;
    }

    @Override
    public NodeBuilder gauge(String name, LoadSource source) {
        requireFirst(gauges.get(name), "there is already a gauge named '" + name + "'; give each a name of its own");
        gauges.put(name, Objects.requireNonNull(source));
        return this;
    }

    @Override
    public NodeBuilder eligibleWhen(BooleanSupplier check) {
        Objects.requireNonNull(check);
        BooleanSupplier earlier = eligibleWhen;
        eligibleWhen = earlier == null ? check : () -> earlier.getAsBoolean() && check.getAsBoolean();
        return this;
    }

    @Override
    public NodeBuilder metrics(MetricRegistry registry) {
        if (!registry.equals(metrics)) {
            requireFirst(
                    metrics,
                    "metrics was called twice, but a node fills one registry; attach every reporter to that one");
        }
        metrics = registry;
        return this;
    }

    /** Gives a job an application that is made as the node starts, and closed with it. */
    public NodeBuilder application(String job, Function<NodeContext, Application> maker) {
        job(job).application(maker);
        return this;
    }

    /** Lets a test cluster refuse calls from some nodes, by id. */
    public NodeBuilder reachableFrom(Predicate<String> callers) {
        reachable = callers;
        return this;
    }

    /** Founds without listening first. Only for the first start of a cluster on ports that were picked for it. */
    public NodeBuilder onFreshPorts(boolean fresh) {
        onFreshPorts = fresh;
        return this;
    }

    /** Lets a test cluster supply the load only where the test has not. */
    public boolean hasLoadSource() {
        return load != null;
    }

    @Override
    public NodeBuilder withoutDefaultJob() {
        withoutDefaultJob = true;
        return this;
    }

    @Override
    public NodeBuilder standalone() {
        standalone = true;
        return onFreshPorts(true);
    }

    @Override
    public Node start() {
        return Node.start(this, standalone ? Standalone.config(settings) : NodeConfig.of(settings));
    }

    /** For a node to add to, since this builder may start another. */
    Map<String, JobSpec> copyOfJobs() {
        return new LinkedHashMap<>(Maps.transformValues(jobs, JobSpec::copy));
    }

    private JobSpec job(String name) {
        JobList.checkRoom(name, jobs.keySet());
        return jobs.computeIfAbsent(name, JobSpec::new);
    }

    private static void requireFirst(@Nullable Object earlier, String message) {
        if (earlier != null) {
            throw new IllegalStateException(message);
        }
    }
}
