package io.evenkeel.chaos.workload;

import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Journal;
import io.evenkeel.chaos.history.Kind;
import io.evenkeel.chaos.process.Child;
import io.evenkeel.chaos.process.Jvm;
import io.evenkeel.chaos.process.Signal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** One life of a {@link Workload}, as the harness holds it. */
public final class NodeProcess implements AutoCloseable {
    /**
     * How to start one.
     *
     * @param settings the node's, among them {@code members} and {@code data-dir}
     * @param wrapper turns the JVM's command line into the one to run
     */
    public record Spec(
            String id,
            Map<String, String> settings,
            double load,
            List<String> jvmFlags,
            String classPath,
            UnaryOperator<List<String>> wrapper,
            Path log) {}

    private final Child child;
    private final CompletableFuture<?> ended;
    private volatile boolean endIsWanted;

    public NodeProcess(Spec spec, Store store, Journal journal) {
        List<String> arguments = new ArrayList<>(List.of(spec.id(), "" + store.port(), "" + spec.load()));
        spec.settings().forEach((key, value) -> arguments.add(key + "=" + value));
        // Standard output is for events alone.
        List<String> flags =
                new ArrayList<>(List.of("-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-Xlog:all=warning:stderr"));
        flags.addAll(spec.jvmFlags());
        this.child = Child.start(
                spec.wrapper().apply(Jvm.command(flags, spec.classPath(), Workload.class, arguments)),
                spec.log(),
                line -> journal.add(Event.parse(line)));
        this.ended = child.exit().thenAccept(status -> {
            if (!endIsWanted) {
                journal.add(Event.now(spec.id(), Kind.CRASHED, 0, status, ""));
            }
        });
    }

    public void signal(Signal signal) {
        if (signal == Signal.KILL || signal == Signal.TERM) {
            endIsWanted = true;
        }
        child.signal(signal);
    }

    /** Completes when it has ended and all its events are in the journal. */
    public CompletableFuture<?> ended() {
        return ended;
    }

    public void setLoad(double load) {
        child.tell("load " + load);
    }

    /** Has the leader's job wait, between a check and its write, for a freeze of at least that length. */
    public void stall(Duration freeze) {
        child.tell("stall " + freeze.toNanos());
    }

    /** Has it report each step of the coming hand-over promptly, and linger where an application can. */
    public void aim() {
        child.tell("aim");
    }

    /** Has it withdraw every third named job. */
    public void withdraw() {
        child.tell("withdraw");
    }

    public void offerAgain() {
        child.tell("offer");
    }

    /** For that long, every third named job resigns when it leads here, and then will not stop. */
    public void hang(Duration time) {
        child.tell("hang " + time.toNanos());
    }

    /** Kills it and waits. */
    @Override
    public void close() {
        signal(Signal.KILL);
        ended.join();
    }
}
