package io.evenkeel.internal.runtime;

import com.codahale.metrics.MetricRegistry;
import io.evenkeel.Evenkeel;
import io.evenkeel.LeaderWork;
import io.evenkeel.LeadershipListener;
import io.evenkeel.LoadSource;
import io.evenkeel.WorkMeter;
import io.evenkeel.internal.application.Application;
import io.evenkeel.internal.application.ApplicationContext;
import io.evenkeel.internal.config.NodeConfig;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the application has asked for. */
public final class NodeBuilder implements Evenkeel.Builder {
    private final Map<String, String> settings = new HashMap<>();
    final List<LeadershipListener> listeners = new ArrayList<>();
    final List<Function<ApplicationContext, Application>> applications = new ArrayList<>();
    final Map<String, LoadSource> gauges = new TreeMap<>();

    @Nullable
    LeaderWork work;

    @Nullable
    LoadSource load;

    @Nullable
    WorkMeter meter;

    @Nullable
    LoadSource leaderCost;

    @Nullable
    BooleanSupplier eligibleWhen;

    @Nullable
    MetricRegistry metrics;

    Predicate<String> reachable = id -> true;
    boolean onFreshPorts;

    @Override
    public NodeBuilder set(String key, String value) {
        settings.put(Objects.requireNonNull(key, "key"), Objects.requireNonNull(value, key));
        return this;
    }

    @Override
    public NodeBuilder whileLeader(LeaderWork leaderWork) {
        requireFirst(
                work,
                "whileLeader was called twice, but a node runs one LeaderWork; pass one LeaderWork that starts both");
        work = Objects.requireNonNull(leaderWork);
        return this;
    }

    @Override
    public NodeBuilder listener(LeadershipListener listener) {
        listeners.add(Objects.requireNonNull(listener));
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
    public NodeBuilder leaderCost(WorkMeter workMeter) {
        requireFirstCost();
        meter = Objects.requireNonNull(workMeter);
        return this;
    }

    @Override
    public NodeBuilder leaderCost(LoadSource figure) {
        requireFirstCost();
        leaderCost = Objects.requireNonNull(figure);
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

    /** Adds an application that is made as the node starts, and closed with it. */
    public NodeBuilder application(Function<ApplicationContext, Application> maker) {
        applications.add(maker);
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
    public Node start() {
        return Node.start(this, NodeConfig.of(settings));
    }

    private void requireFirstCost() {
        requireFirst(
                meter != null ? meter : leaderCost,
                "leaderCost was called twice, but leading has one cost; give one figure, or one WorkMeter for all the work");
    }

    private static void requireFirst(@Nullable Object earlier, String message) {
        if (earlier != null) {
            throw new IllegalStateException(message);
        }
    }
}
