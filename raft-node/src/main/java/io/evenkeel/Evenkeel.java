package io.evenkeel;

import com.codahale.metrics.MetricRegistry;
import io.evenkeel.internal.runtime.NodeBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * One node of a cluster, embedded in this JVM. Safe to use from any thread.
 *
 * <pre>{@code
 * Evenkeel node = Evenkeel.builder()
 *         .id("n1").members("n1=127.0.0.1:7400,n2=127.0.0.1:7410,n3=127.0.0.1:7420").dataDir(dir)
 *         .whileLeader(leadership -> {
 *             while (leadership.isValid()) store.write(nextJob(), leadership.token());
 *         })
 *         .start();
 * }</pre>
 *
 * <p>Its threads are daemons, so a node alone does not keep the JVM running.
 */
public interface Evenkeel extends AutoCloseable {
    static Builder builder() {
        return new NodeBuilder();
    }

    String id();

    /** The leader of the default job as this node last heard; empty if it knows of no live lease. */
    default Optional<Leader> leader() {
        return leader("default");
    }

    /** Likewise for a named job, whether or not this node offers it. */
    Optional<Leader> leader(String job);

    /** This node's turn at the default job, if it leads at this moment. */
    default Optional<Leadership> leadership() {
        return leadership("default");
    }

    /** Likewise for a named job. */
    Optional<Leadership> leadership(String job);

    /** The members as this node last heard, in the order of their ids. Empty until it has joined. */
    List<Member> members();

    /** Offers to lead a job, and runs the work on a thread of its own for each turn. See {@link #offer}. */
    default JobHandle whileLeader(String job, LeaderWork work) {
        return offer(job, offer -> offer.whileLeader(work));
    }

    /** Offers to lead a job, and tells the listener of each turn. See {@link #offer}. */
    default JobHandle listener(String job, LeadershipListener listener) {
        return offer(job, offer -> offer.listener(listener));
    }

    /**
     * Offers to lead a job until the handle or the node is closed. It returns at once.
     *
     * @throws IllegalArgumentException if the name is not like an id, or the cluster has no room for another job
     * @throws IllegalStateException if this node offers that job already, or has stopped
     */
    JobHandle offer(String job, Consumer<JobBuilder> description);

    /** Why this node is unhealthy; empty while it is up to date and in touch with a majority. */
    Optional<String> problem();

    /** The gauges and counters that are known at this moment, for a metrics library other than Dropwizard's. */
    List<Metric> metrics();

    /**
     * Hands over all that this node leads, then frees its ports, files and threads. It takes a moment as a rule, and at worst
     * {@code drain-timeout} and a few leases. Called from a callback or from the leader's work, it returns at once and
     * the node closes behind it.
     */
    @Override
    void close();

    /**
     * Closes, and also stops being a member, so that the others no longer count this node among those who could fail.
     * {@link #close} does the same under discovery. A cluster keeps three members, or as many as founded it or are
     * expected; at that size the node stays listed until another takes its place. Started again, it joins again.
     */
    void leave();

    /**
     * Describes a node. {@code dataDir} is required, and so are {@code id} and {@code members} unless {@code discovery.dns} is set. A setting's last value counts. A
     * call that would discard earlier work, a load source, a cost, a gauge or a registry throws IllegalStateException.
     */
    interface Builder {
        default Builder id(String id) {
            return set("id", id);
        }

        /** Such as {@code n1=10.0.0.1:7400,n2=10.0.0.2:7400,n3=10.0.0.3:7400}, this node included. */
        default Builder members(String members) {
            return set("members", members);
        }

        /** A directory for this node alone, which outlives the process. It is created if need be. */
        default Builder dataDir(Path directory) {
            return set("data-dir", directory.toString());
        }

        /** Any setting, as it would be written in a file: {@code set("failover-timeout", "1s")}. */
        Builder set(String key, String value);

        /** Runs the work on a thread of its own for each turn at the default job. */
        default Builder whileLeader(LeaderWork work) {
            return whileLeader("default", work);
        }

        /** Offers to lead a job, and runs the work on a thread of its own for each turn. A job has one. */
        default Builder whileLeader(String job, LeaderWork work) {
            return offer(job, offer -> offer.whileLeader(work));
        }

        /** Adds a listener to the default job. Several are called in the order in which they were added. */
        default Builder listener(LeadershipListener listener) {
            return listener("default", listener);
        }

        /** Offers to lead a job, and adds a listener to its turns. */
        default Builder listener(String job, LeadershipListener listener) {
            return offer(job, offer -> offer.listener(listener));
        }

        /**
         * Offers to lead a job. Several calls for one name describe one job.
         *
         * @throws IllegalArgumentException if the name is not like an id, or there are too many
         */
        Builder offer(String job, Consumer<JobBuilder> description);

        /** Measures load in place of {@code load.source}. */
        Builder load(LoadSource source);

        /** Adds a signal, 0 to 100. The busiest signal is the load, unless {@code load.weights} asks for a mean. */
        Builder gauge(String name, LoadSource source);

        /** Counts the meter's tasks as the cost of leading, beside the thread of {@link #whileLeader}. */
        default Builder leaderCost(WorkMeter meter) {
            return offer("default", offer -> offer.cost(meter));
        }

        /**
         * Says how much of this node's load, 0 to 100, is the leader's work just now, in place of measuring or learning
         * that. It is asked with each sample, and counts only while this node leads.
         */
        default Builder leaderCost(LoadSource figure) {
            return offer("default", offer -> offer.cost(figure));
        }

        /**
         * Asked several times a lease, on its own thread. While it says no, throws or does not answer, this node hands
         * over and does not lead. If there are several checks, all must say yes.
         */
        Builder eligibleWhen(BooleanSupplier check);

        /** Registers this node's metrics there until it is closed. */
        Builder metrics(MetricRegistry registry);

        /**
         * For a node that names its jobs only after the start. Like one that names them here, it then leads the default
         * job only while no member has work for that.
         */
        Builder withoutDefaultJob();

        /**
         * For a laptop or a test: the node leads every job alone, and opens no port. It ignores the settings of a
         * cluster and its data directory, and remembers nothing after it is closed.
         */
        Builder standalone();

        /**
         * Starts the node. It returns once the ports are open, without waiting for the other members.
         *
         * @throws IllegalArgumentException if a setting is unknown, missing or out of range
         * @throws EvenkeelException if a port or the data directory cannot be used
         */
        Evenkeel start();
    }
}
