package io.evenkeel.chaos.faults;

import io.evenkeel.chaos.cluster.Admin;
import io.evenkeel.chaos.cluster.Cluster;
import io.evenkeel.chaos.cluster.Waits;
import io.evenkeel.chaos.disk.FaultyDisk;
import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Kind;
import io.evenkeel.chaos.process.Signal;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Carries out one blow, from its cue to its repair. The fault is over when the harness has done its part: the cut is
 * lifted, the process is continued, or the restarted one listens. All that follows is the cluster's time.
 */
final class Strike {
    private static final double OVERLOAD = 95;

    private final Cluster cluster;
    private final Blow blow;
    private final long number;
    private final Event leaderWrite;
    private final String victim;
    private final List<String> others;
    private final Random random;
    private boolean over;

    Strike(Cluster cluster, Blow blow, long number, Event leaderWrite, List<String> places) {
        this.cluster = cluster;
        this.blow = blow;
        this.number = number;
        this.leaderWrite = leaderWrite;
        this.random = new Random(blow.seed());
        this.others = new ArrayList<>(places);
        this.victim = others.remove(blow.place());
        Collections.shuffle(others, random);
    }

    void run() throws IOException, InterruptedException {
        awaitCue();
        switch (blow.fault()) {
            case FREEZE -> freeze(List.of(victim));
            case FREEZE_MAJORITY -> freeze(others.subList(0, (others.size() + 1) / 2 + 1));
            case ISOLATE, ONE_WAY, SPLIT, PARTIAL -> partition(Partition.of(blow.fault(), victim, others, random));
            case OVERLOAD -> overload();
            case KILL, WIPE, TERMINATE -> restart(List.of(victim));
            case STALL_DISK -> hinderDisks(List.of(victim), FaultyDisk::stall);
            case STALL_ALL_DISKS -> hinderDisks(cluster.members(), FaultyDisk::stall);
            case SLOW_DISKS ->
                hinderDisks(cluster.members(), disk -> disk.slow(cluster.lease().dividedBy(4)));
            case FILL_DISK -> fillDisk();
            case BLOCK_LOGS -> blockLogs(cluster.members());
            case DRAIN -> drain();
            case WITHDRAW ->
                withdraw(
                        random.nextInt(3) == 0
                                ? List.of(victim)
                                : Stream.concat(Stream.of(victim), others.stream())
                                        .toList());
            case HANG -> hang();
            case KILL_ALL -> restart(cluster.members());
            case REPLACE -> replace();
            case SURGE -> surge();
            case OLD_DIRECTORY -> bringBackOldDirectory();
            case ADD -> add();
            case REMOVE -> remove();
        }
        end();
    }

    private void awaitCue() throws InterruptedException {
        if (blow.step().isEmpty()) {
            sleep(blow.delayLeases());
            return;
        }
        Kind step = blow.step().get();
        if (cluster.journal()
                .await(leaderWrite.nanos(), event -> event.is(step), cluster.lease())
                .isPresent()) {
            cluster.journal().add(Kind.AIMED, number, step.name());
        }
    }

    private void freeze(List<String> nodes) throws InterruptedException {
        begin(String.join(",", nodes));
        nodes.forEach(id -> cluster.process(id).signal(Signal.STOP));
        hold();
        nodes.forEach(id -> cluster.process(id).signal(Signal.CONT));
    }

    private void partition(Partition partition) throws InterruptedException {
        begin(partition.describe());
        cluster.network().cut(partition.cuts());
        hold();
        cluster.network().heal(partition.cuts());
    }

    /** An overloaded leader is given the time to hand over. It has no excuse to stop writing meanwhile. */
    private void overload() throws InterruptedException {
        begin(victim);
        end();
        cluster.process(victim).setLoad(OVERLOAD);
        if (blow.place() == 0) {
            cluster.journal()
                    .await(
                            leaderWrite.nanos(),
                            event -> event.is(Kind.ELECTED),
                            cluster.lease().multipliedBy(3));
        } else {
            hold();
        }
        cluster.process(victim).setLoad(cluster.usualLoad(victim));
    }

    /** A JVM takes longer to start than most faults last, so there is no need to keep it down as well. */
    private void restart(List<String> nodes) throws IOException, InterruptedException {
        begin(String.join(",", nodes));
        if (blow.fault() == Fault.TERMINATE) {
            cluster.terminate(victim);
        } else {
            cluster.kill(nodes);
        }
        if (blow.fault() == Fault.WIPE) {
            cluster.wipe(victim);
        }
        if (blow.holdLeases() == Blow.UNTIL_REPLACED) {
            hold();
        }
        cluster.start(nodes);
    }

    private void hinderDisks(List<String> nodes, Consumer<FaultyDisk> hindrance) throws InterruptedException {
        begin(String.join(",", nodes));
        nodes.forEach(id -> hindrance.accept(cluster.disk(id)));
        cluster.stir(victim);
        // The stirring takes up to two cycles to reach a disk.
        sleep(0.5);
        hold();
        nodes.forEach(id -> cluster.disk(id).mend());
        cluster.process(victim).setLoad(cluster.usualLoad(victim));
    }

    /** Another fault may keep every entry from the node, which then never finds out. */
    private void fillDisk() throws InterruptedException {
        begin(victim);
        long since = System.nanoTime();
        cluster.journal().add(Event.now(victim, Kind.DISMISSED, 0, 0, ""));
        cluster.disk(victim).fill();
        cluster.stir(victim);
        cluster.journal()
                .await(
                        since,
                        event -> event.is(Kind.FAILED, victim),
                        cluster.lease().multipliedBy(3));
        cluster.kill(List.of(victim));
        cluster.disk(victim).mend();
        cluster.start(List.of(victim));
    }

    /** That is no excuse for an outage. */
    private void blockLogs(List<String> nodes) throws IOException, InterruptedException {
        begin(String.join(",", nodes));
        end();
        for (String id : nodes) {
            cluster.log(id).block();
        }
        hold();
        nodes.forEach(id -> cluster.log(id).unblock());
    }

    /** That is no excuse for an outage. */
    private void drain() throws InterruptedException {
        begin(victim);
        end();
        insist("the drain of " + victim, admin -> admin.drain(victim));
        hold();
        insist("the restoring of " + victim, admin -> admin.restore(victim));
    }

    private void withdraw(List<String> nodes) throws InterruptedException {
        begin(String.join(",", nodes));
        long since = System.nanoTime();
        nodes.forEach(id -> cluster.process(id).withdraw());
        if (nodes.size() > 1) {
            cluster.journal()
                    .await(
                            since,
                            event -> event.is(Kind.JOBS_LEFT),
                            cluster.lease().multipliedBy(2));
        }
        hold();
        nodes.forEach(id -> cluster.process(id).offerAgain());
    }

    /** The work outlasts its drain and its last lease, and the successors begin beside it. */
    private void hang() throws InterruptedException {
        begin(victim);
        double leases = 2 + blow.holdLeases();
        cluster.process(victim)
                .hang(Duration.ofNanos((long) (leases * cluster.lease().toNanos())));
        sleep(leases);
    }

    private void add() throws InterruptedException {
        begin(cluster.spare());
        end();
        cluster.add();
    }

    private void replace() throws IOException, InterruptedException {
        begin(victim);
        cluster.kill(List.of(victim));
        cluster.add();
        cluster.forget(victim);
    }

    private void surge() throws IOException, InterruptedException {
        add();
        cluster.waits().calm();
        cluster.terminate(victim);
        cluster.forget(victim);
    }

    private void bringBackOldDirectory() throws IOException, InterruptedException {
        List<String> node = List.of(victim);
        begin(victim);
        cluster.kill(node);
        Path old = cluster.wipe(victim);
        cluster.start(node);
        cluster.waits().calm();
        cluster.kill(node);
        Path current = cluster.wipe(victim);
        cluster.restore(victim, old);
        // It hears nothing until the history says that it may give up.
        Partition apart = Partition.of(Fault.ISOLATE, victim, others, random);
        cluster.network().cut(apart.cuts());
        cluster.start(node);
        long since = System.nanoTime();
        cluster.journal().add(Event.now(victim, Kind.DISMISSED, 0, 0, ""));
        cluster.network().heal(apart.cuts());
        cluster.waits().event(victim + " to be turned away", since, event -> event.is(Kind.FAILED, victim));
        cluster.kill(node);
        cluster.wipe(victim);
        cluster.restore(victim, current);
        cluster.start(node);
    }

    private void remove() throws IOException, InterruptedException {
        begin(victim);
        end();
        cluster.journal().add(Event.now(victim, Kind.DISMISSED, 0, 0, ""));
        insist("the removal of " + victim, admin -> admin.remove(victim));
        // It runs on for a while, as it would until an operator got round to it.
        hold();
        cluster.forget(victim);
    }

    /** An operator asks one node after another, since other faults may leave the outcome of a call unknown. */
    private void insist(String what, Consumer<Admin> request) throws InterruptedException {
        long deadline = System.nanoTime() + Waits.PATIENCE.toNanos();
        for (int tries = 0; !isDoneThrough(others.get(tries % others.size()), what, request); tries++) {
            if (System.nanoTime() - deadline > 0) {
                throw cluster.waits().giveUp(what);
            }
            sleep(0.2);
        }
    }

    private boolean isDoneThrough(String via, String what, Consumer<Admin> request) {
        try {
            request.accept(cluster.admin(via, cluster.lease().multipliedBy(3)));
            return true;
        } catch (StatusRuntimeException e) {
            cluster.journal().add(Kind.NOTE, 0, via + " answers " + what + " with " + e.getMessage());
            return e.getStatus().getCode() == Status.Code.NOT_FOUND;
        }
    }

    private void hold() throws InterruptedException {
        if (blow.holdLeases() == Blow.UNTIL_REPLACED) {
            cluster.journal().add(Kind.NOTE, 0, "fault " + number + " stays until another node leads, as no excuse");
            end();
            cluster.waits().successorTo(leaderWrite);
        } else {
            sleep(blow.holdLeases());
        }
    }

    private void begin(String where) {
        cluster.journal().add(Kind.FAULT, number, blow.fault().label() + " " + where);
    }

    private void end() {
        if (!over) {
            over = true;
            cluster.journal().add(Kind.OVER, number, "");
        }
    }

    private void sleep(double leases) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep((long) (leases * cluster.lease().toNanos()));
    }
}
