package io.evenkeel.internal.runtime;

import com.codahale.metrics.MetricRegistry;
import io.evenkeel.Evenkeel;
import io.evenkeel.LeaderWork;
import io.evenkeel.LeadershipListener;
import io.evenkeel.LoadSource;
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
    BooleanSupplier eligibleWhen;

    @Nullable
    MetricRegistry metrics;

    Predicate<String> reachable = id -> true;

    @Override
    public NodeBuilder set(String key, String value) {
        settings.put(Objects.requireNonNull(key, "key"), Objects.requireNonNull(value, key));
        return this;
    }

    @Override
    public NodeBuilder whileLeader(LeaderWork leaderWork) {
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
        load = Objects.requireNonNull(source);
        return this;
    }

    @Override
    public NodeBuilder gauge(String name, LoadSource source) {
        gauges.put(name, Objects.requireNonNull(source));
        return this;
    }

    @Override
    public NodeBuilder eligibleWhen(BooleanSupplier check) {
        eligibleWhen = Objects.requireNonNull(check);
        return this;
    }

    @Override
    public NodeBuilder metrics(MetricRegistry registry) {
        metrics = Objects.requireNonNull(registry);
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

    @Override
    public Node start() {
        return Node.start(this, NodeConfig.of(settings));
    }
}
