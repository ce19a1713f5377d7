package io.evenkeel.benchmarks.rig;

import io.evenkeel.benchmarks.app.Event;
import io.evenkeel.benchmarks.app.Order;
import io.evenkeel.chaos.process.Child;
import io.evenkeel.chaos.process.Signal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Candidates for one leadership, each a process. A subclass says how its system starts one and hands over. */
public abstract class Election {
    final Lab lab;
    final Events events = new Events();
    final List<String> ids;
    private final Map<String, Child> running = new ConcurrentHashMap<>();

    Election(Lab lab, int size) {
        this.lab = lab;
        this.ids = IntStream.rangeClosed(1, size).mapToObj(n -> "n" + n).toList();
    }

    abstract Child launch(String id) throws Exception;

    /** Begins a planned change. The leader says {@code DRAINED} as it lets go. */
    abstract void handOver(String leader);

    /** The two ends of a planned change. */
    public record Change(Event drained, Event elected) {}

    /** Makes a planned change and waits for its end. */
    public final Change change() throws Exception {
        String leader = events.awaitLeader();
        long began = System.nanoTime();
        handOver(leader);
        Event drained = events.await(began, Event.Kind.DRAINED, leader::equals);
        return new Change(drained, events.await(drained.nanos(), Event.Kind.ELECTED, who -> !who.equals(leader)));
    }

    /** Kills the candidates, so that they do not disturb what is measured next. */
    public final void end() {
        running.values().forEach(Child::close);
    }

    final void forgetEnded() {
        running.values().removeIf(child -> child.exit().isDone());
    }

    /** Starts every candidate that is not running, and returns once all could win and one has. */
    public void fill() throws Exception {
        long began = System.nanoTime();
        for (String id : ids) {
            if (!running.containsKey(id)) {
                running.put(id, launch(id));
            }
        }
        awaitStanding(began);
        events.awaitLeader();
    }

    void awaitStanding(long began) throws Exception {
        tellAll(Order.STAND);
        for (String id : ids) {
            events.await(began, Event.Kind.READY, id::equals);
        }
    }

    /** Clears up after a fault, so that {@link #fill} can make the election whole. */
    public void recover(String id, Signal fault) {
        child(id).close();
        running.remove(id);
        events.gone(id);
    }

    /** Has whoever leads run the job. */
    public void work() {
        tellAll(Order.WORK);
    }

    public int leasesLostSince(long nanos) {
        return events.since(nanos, Event.Kind.LOST).size();
    }

    /** The processes that would share a candidate's machine. */
    public List<Child> processes(String id) {
        return List.of(child(id));
    }

    public final Child child(String id) {
        return Objects.requireNonNull(running.get(id), id);
    }

    public final List<String> ids() {
        return ids;
    }

    public final Events events() {
        return events;
    }

    final Child startApp(String name, String id, List<String> command) {
        return lab.start(name + "-" + id, command, line -> Event.parse(id, line).ifPresent(events::add));
    }

    private void tellAll(Order order) {
        running.values().forEach(child -> child.tell(order.name()));
    }
}
