package io.evenkeel.chaos.faults;

import io.evenkeel.chaos.history.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

/** Draws rounds from a seed. Nothing that happens in a run changes them. */
final class Planner {
    static final List<Kind> STEPS =
            List.of(Kind.INTENDED, Kind.DRAINING, Kind.REVOKED, Kind.RELEASING, Kind.ELECTED, Kind.RAFT_MOVED);

    private static final List<Fault> BY_WEIGHT = Arrays.stream(Fault.values())
            .flatMap(fault -> Collections.nCopies(fault.weight, fault).stream())
            .toList();
    private static final List<Fault> SUDDEN =
            List.of(Fault.KILL, Fault.FREEZE, Fault.FREEZE, Fault.FREEZE, Fault.ISOLATE, Fault.ISOLATE, Fault.ISOLATE);

    // More cold JVMs than this on a small machine take leases to load their classes, which would be all that we timed.
    private static final int MOST_KILLED_AT_ONCE = 3;

    private final Random random;
    private final int size;
    private boolean enlarged;
    private int aimed;

    Planner(long seed, int size) {
        this.random = new Random(seed);
        this.size = size;
    }

    Round next() {
        int dice = random.nextInt(100);
        if (enlarged ? dice < 50 : dice < 3) {
            enlarged = !enlarged;
            return overlapping(enlarged ? Fault.ADD : Fault.REMOVE, 1 + random.nextInt(2));
        }
        if (!enlarged && dice < 11) {
            Fault fault = pick(List.of(Fault.REPLACE, Fault.REPLACE, Fault.SURGE, Fault.OLD_DIRECTORY));
            // A leaver that another fault cuts off can stay listed for minutes.
            return overlapping(fault, fault == Fault.REPLACE ? 1 + random.nextInt(2) : 1);
        }
        dice = random.nextInt(100);
        if (dice < 2 && size <= MOST_KILLED_AT_ONCE && !enlarged) {
            return round(false, List.of(blow(Fault.KILL_ALL, 0, 0, 0)));
        } else if (dice == 2) {
            // Seldom, since it takes a leader five seconds to be sure that its disk has stalled.
            return round(false, List.of(blow(Fault.STALL_DISK, 0, 0, Blow.UNTIL_REPLACED)));
        } else if (dice < 11) {
            return round(false, List.of(blow(pick(SUDDEN), 0, 0, Blow.UNTIL_REPLACED)));
        } else if (dice < 36) {
            return aimedAtAHandover();
        }
        return overlapping(pick(BY_WEIGHT), dice < 56 ? 1 : 2 + random.nextInt(size > 3 ? 3 : 2));
    }

    private Round aimedAtAHandover() {
        Optional<Kind> step = Optional.of(STEPS.get(aimed++ % STEPS.size()));
        Fault fault = random.nextInt(4) == 0 ? Fault.ONE_WAY : pick(SUDDEN);
        return round(true, List.of(new Blow(fault, random.nextInt(2), step, 0, hold(), random.nextLong())));
    }

    private Round overlapping(Fault first, int count) {
        List<Integer> places = new ArrayList<>(IntStream.range(0, size).boxed().toList());
        Collections.shuffle(places, random);
        if (random.nextInt(3) > 0) {
            Collections.swap(places, places.indexOf(0), random.nextInt(count));
        }
        List<Blow> blows = new ArrayList<>(List.of(blow(first, places.get(0), 0, hold())));
        while (blows.size() < count) {
            Fault fault = pick(BY_WEIGHT);
            if (blows.stream().allMatch(other -> mayOverlap(other.fault(), fault))) {
                blows.add(blow(fault, places.get(blows.size()), random.nextDouble(0.4), hold()));
            }
        }
        return round(random.nextInt(5) == 0, blows);
    }

    private static boolean mayOverlap(Fault earlier, Fault later) {
        return switch (later) {
            // Losing two disks at once, or a disk and a member, can lose the majority for good.
            case WIPE ->
                !List.of(Fault.WIPE, Fault.ADD, Fault.REMOVE, Fault.REPLACE).contains(earlier);
            // One would thaw the other's victim, whose fault would then be on record for longer than it lasted.
            case FREEZE_MAJORITY -> earlier != Fault.FREEZE && earlier != Fault.FREEZE_MAJORITY;
            case FREEZE -> earlier != Fault.FREEZE_MAJORITY;
            // Likewise, one would mend the other's.
            case STALL_DISK, STALL_ALL_DISKS, SLOW_DISKS, FILL_DISK -> !earlier.isOfDisks();
            case BLOCK_LOGS, WITHDRAW -> earlier != later;
            // With every node drained, nobody would lead.
            case DRAIN -> earlier != later;
            default -> true;
        };
    }

    /** Well within a lease, about as long as one, or longer. */
    private double hold() {
        return switch (random.nextInt(3)) {
            case 0 -> random.nextDouble(0.05, 0.5);
            case 1 -> random.nextDouble(0.5, 1);
            default -> random.nextDouble(1, 1.5);
        };
    }

    private Blow blow(Fault fault, int place, double delayLeases, double holdLeases) {
        return new Blow(fault, place, Optional.empty(), delayLeases, holdLeases, random.nextLong());
    }

    private Round round(boolean transfer, List<Blow> blows) {
        return new Round(List.copyOf(blows), transfer, random.nextLong());
    }

    private Fault pick(List<Fault> faults) {
        return faults.get(random.nextInt(faults.size()));
    }
}
