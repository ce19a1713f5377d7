package io.evenkeel.cli.trace;

import io.evenkeel.cli.terminal.Failure;
import io.evenkeel.cli.terminal.Formats;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.state.log.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Writes statuses as a trace, one row a cycle. The leader's cell is its load less the cost of leading, which has a
 * column of its own, so that a replay can put that cost on whichever node it makes leader. With a file for
 * the named jobs, each cell is instead a load less the costs of those.
 */
public final class TraceRecorder implements Closeable {
    private final Terminal terminal;
    private final @Nullable Double knownCost;
    private final @Nullable SettingsWriter settingsFile;
    private final @Nullable JobCostsWriter jobsFile;
    private final List<String> columns = new ArrayList<>();
    private Set<String> members = Set.of();
    private @Nullable ClusterStatus last;
    private long lastMillis;
    private boolean closed;

    public TraceRecorder(
            Terminal terminal,
            @Nullable Path settingsFile,
            @Nullable Double knownCost,
            @Nullable JobCostsWriter jobsFile) {
        if (knownCost != null) {
            LoadParser.requireLoad("--leader-cost", knownCost);
        }
        this.terminal = terminal;
        this.knownCost = knownCost;
        this.jobsFile = jobsFile;
        this.settingsFile = settingsFile == null ? null : new SettingsWriter(settingsFile);
    }

    /** Skips a cycle that it has had already, and everything before the first that has a leader. */
    public synchronized void record(ClusterStatus status) throws IOException {
        if (last != null && !last.getCluster().equals(status.getCluster())) {
            throw new Failure(status.getNode() + " belongs to another cluster than the one being recorded");
        }
        if (closed
                || (last == null
                        ? !status.hasLeader() || status.getCycle() == 0
                        : status.getCycle() <= last.getCycle())) {
            return;
        }
        // The wall clock may step back, and a trace's time may not.
        long millis = Math.max(status.getCycleTimeMillis(), lastMillis + 1);
        if (last == null) {
            begin(status);
        } else {
            fillGap(status.getCycle() - last.getCycle(), millis);
        }
        noteMembers(status);
        recordSettings(status, time(millis));
        if (jobsFile != null) {
            jobsFile.append(time(millis), status);
        }
        terminal.print(time(millis) + "," + String.join(",", cells(status)));
        last = status;
        lastMillis = millis;
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        if (settingsFile != null) {
            settingsFile.close();
        }
        if (jobsFile != null) {
            jobsFile.close();
        }
    }

    private void begin(ClusterStatus status) throws IOException {
        members = idsOf(status);
        for (String id : members) {
            if (!Limits.isValidId(id) || ColumnNames.isLeaderCost(id)) {
                throw new Failure("'" + id + "' cannot name a column of a trace");
            }
        }
        members.stream()
                .sorted(Comparator.comparing(id -> !id.equals(status.getLeader())))
                .forEach(columns::add);
        if (jobsFile != null) {
            jobsFile.begin(columns);
            terminal.print("time," + String.join(",", columns));
            return;
        }
        if (knownCost == null && status.getFiguresOrDefault(TraceHeader.LEADER_COST, 0) == 0) {
            terminal.note("the cluster knows of no cost of leading yet; if you do, give --leader-cost");
        }
        terminal.print("time," + String.join(",", columns) + "," + TraceHeader.LEADER_COST);
    }

    private void fillGap(long cycles, long millis) throws IOException {
        if (cycles > 1) {
            terminal.note("missed " + Formats.count(cycles - 1, "cycle") + ", written as missing samples");
        }
        for (long missed = 1; missed < cycles; missed++) {
            String time = time(lastMillis + (millis - lastMillis) * missed / cycles);
            if (jobsFile != null) {
                jobsFile.appendMissing(time);
            }
            terminal.print(time + ",".repeat(columns.size() + (jobsFile == null ? 1 : 0)));
        }
    }

    private void noteMembers(ClusterStatus status) {
        Set<String> now = idsOf(status);
        for (String id : members) {
            if (!now.contains(id) && columns.contains(id)) {
                terminal.note(id + " has left; its column stays, with empty cells");
            }
        }
        for (String id : now) {
            if (!members.contains(id) && !columns.contains(id)) {
                terminal.note(id + " has joined and has no column; start a new recording to include it");
            }
        }
        members = now;
    }

    private void recordSettings(ClusterStatus status, String time) throws IOException {
        Map<String, String> changed = new TreeMap<>(status.getSettingsMap());
        if (last != null) {
            changed.entrySet().removeAll(last.getSettingsMap().entrySet());
        }
        if (changed.isEmpty()) {
            return;
        }
        if (settingsFile != null) {
            settingsFile.append(time, changed);
        } else {
            terminal.note("settings from " + time + " (--settings FILE saves them): " + Formats.assignments(changed));
        }
    }

    private List<String> cells(ClusterStatus status) {
        Map<String, Double> loads = new TreeMap<>();
        status.getMembersList().stream()
                .filter(MemberStatus::hasSample)
                .forEach(member -> loads.put(member.getId(), member.getSample()));
        if (jobsFile != null) {
            status.getMembersList()
                    .forEach(member -> loads.computeIfPresent(
                            member.getId(), (id, load) -> Math.max(0, load - member.getJobsCost())));
            return cells(loads);
        }
        double estimate = knownCost == null ? status.getFiguresOrDefault(TraceHeader.LEADER_COST, 0) : knownCost;
        // Leading cannot have cost more than the leader's whole load.
        double cost = Math.max(0, Math.min(estimate, loads.getOrDefault(status.getLeader(), 100.0)));
        loads.computeIfPresent(status.getLeader(), (id, load) -> load - cost);
        List<String> cells = cells(loads);
        cells.add(Formats.decimal(cost, 2));
        return cells;
    }

    private List<String> cells(Map<String, Double> loads) {
        List<String> cells = new ArrayList<>();
        for (String id : columns) {
            Double load = loads.get(id);
            cells.add(load == null ? "" : Formats.decimal(load, 2));
        }
        return cells;
    }

    private static Set<String> idsOf(ClusterStatus status) {
        return new TreeSet<>(
                status.getMembersList().stream().map(MemberStatus::getId).toList());
    }

    private static String time(long epochMillis) {
        return Instant.ofEpochMilli(epochMillis).toString();
    }
}
