package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Formats;
import io.evenkeel.cli.terminal.Table;
import io.evenkeel.proto.v1.CapacityAdvice;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.HandoverStatus;
import io.evenkeel.proto.v1.Joiner;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.proto.v1.VersionStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A status for people: what is wrong, who leads and why, one line a node, then the detail. */
final class StatusText {
    private static final int BAR_WIDTH = 10;
    private static final long MINUTE_MILLIS = 60_000;

    private StatusText() {}

    static List<String> of(ClusterStatus status) {
        List<String> lines = new ArrayList<>();
        if (status.hasProblem()) {
            String stale = status.getMembersCount() == 0 ? "" : " (what follows may be out of date)";
            lines.add(line("Problem", status.getNode() + ": " + status.getProblem() + stale));
        }
        lines.add(line("Leader", status.hasLeader() ? status.getLeader() + ", token " + status.getToken() : "none"));
        if (status.getMembersCount() == 0) {
            return lines;
        }
        if (status.getGraceMillis() > 0) {
            lines.add(line(
                    "Grace",
                    Formats.decimal(status.getGraceMillis() / 1e3, 1)
                            + " s more on the lease, and on a failover: the leader is short of heap or CPU"));
        }
        addVerdict(status, lines);
        if (status.getNamedJobs() > 0) {
            lines.add(line("Jobs", jobs(status)));
        }
        lines.add("");
        lines.addAll(members(status));
        lines.add("");
        addDetail(status, lines);
        return lines;
    }

    /** Why a member is out of the running, and why its sample is missing. */
    static String note(MemberStatus member) {
        List<String> notes = new ArrayList<>();
        if (member.hasAbsence()) {
            notes.add(member.getAbsence());
        }
        if (member.hasWhy()) {
            notes.add(member.getWhy());
        } else if (member.getNeverLead()) {
            notes.add("never-lead");
        }
        if (member.getDrained() && !member.getWhy().contains("drained")) {
            notes.add("drained");
        }
        if (member.hasSampleProblem() && !member.getWhy().contains(member.getSampleProblem())) {
            notes.add("no load: " + member.getSampleProblem());
        }
        return String.join("; ", notes);
    }

    /** One sentence for each value that some nodes ask for in vain. */
    static List<String> disagreements(ClusterStatus status) {
        Map<String, List<String>> askers = new TreeMap<>();
        for (MemberStatus member : status.getMembersList()) {
            member.getDisagreesMap().forEach((key, value) -> {
                String wish = key + " is " + status.getSettingsOrDefault(key, "unset") + ", but " + value;
                askers.computeIfAbsent(wish, unused -> new ArrayList<>()).add(member.getId());
            });
        }
        return askers.entrySet().stream()
                .map(entry -> entry.getKey() + " in the configuration of " + String.join(", ", entry.getValue()))
                .toList();
    }

    /** Who is joining, and how near the cluster is to losing its majority. */
    static List<String> majority(ClusterStatus status) {
        List<String> lines = new ArrayList<>();
        for (Joiner joiner : status.getJoiningList()) {
            String why = joiner.hasWhy() ? " waits: " + joiner.getWhy() : "";
            lines.add(line("Joining", joiner.getId() + " at " + joiner.getAddress() + why));
        }
        if (status.hasFailuresTolerated()) {
            int spare = status.getFailuresTolerated();
            lines.add(line(
                    "Majority",
                    spare == 0 ? "lost if one more member fails" : "survives " + Formats.count(spare, "more failure")));
        }
        return lines;
    }

    static String version(VersionStatus version) {
        StringBuilder text = new StringBuilder().append(version.getInForce());
        if (version.hasRisesInMillis()) {
            long minutes = (version.getRisesInMillis() + MINUTE_MILLIS - 1) / MINUTE_MILLIS;
            text.append("; rises to ")
                    .append(version.getSupported())
                    .append(minutes == 0 ? " once all members answer" : " in " + Formats.count(minutes, "minute"));
        }
        if (version.getHeldBackByCount() > 0) {
            text.append("; ")
                    .append(version.getSupported() + 1)
                    .append(" is held back by ")
                    .append(String.join(", ", version.getHeldBackByList()));
        }
        return text.toString();
    }

    private static void addVerdict(ClusterStatus status, List<String> lines) {
        if (status.hasRecommended()) {
            lines.add(line("Recommended", status.getRecommended()));
        }
        lines.add(line("Why", status.getExplanation() + " (" + status.getReason() + ")"));
        if (status.hasHandover()) {
            HandoverStatus handover = status.getHandover();
            String to = handover.hasTo() ? handover.getTo() : "any other node";
            String when = handover.getAwaitsRun() ? ", once the run in hand has ended" : "";
            lines.add(line(
                    "Hand-over",
                    "from " + handover.getFrom() + " to " + to + " (" + handover.getReason() + ")" + when));
        } else if (status.getMoveProgress() > 0) {
            double percent = 100 * status.getMoveProgress();
            lines.add(line("Next move", bar(percent) + " " + Formats.decimal(percent, 0) + "% of the way there"));
        }
    }

    private static String jobs(ClusterStatus status) {
        String vacant = status.getVacantJobs() == 0
                ? ""
                : "; no leader for " + Formats.some(status.getVacantJobNamesList(), status.getVacantJobs());
        return Formats.count(status.getNamedJobs(), "named job") + vacant + "; see 'evenkeel jobs'";
    }

    private static List<String> members(ClusterStatus status) {
        List<MemberStatus> members = status.getMembersList();
        FigureColumns figures = new FigureColumns(members.stream().map(MemberStatus::getFiguresMap));
        boolean prioritiesDiffer =
                members.stream().map(MemberStatus::getPriority).distinct().count() > 1;
        List<String> headings =
                new ArrayList<>(List.of("NODE", "ROLE", "LOAD", "AVERAGE", "", "JOBS", "JOBS_COST", "PRIORITY"));
        headings.addAll(figures.headings());
        headings.add("NOTE");
        Table table = new Table(headings);
        for (MemberStatus member : members) {
            List<String> cells = new ArrayList<>(List.of(
                    member.getId(),
                    member.getRole(),
                    member.hasSample() ? Formats.decimal(member.getSample(), 1) : "-",
                    member.hasAverage() ? Formats.decimal(member.getAverage(), 1) : "-",
                    member.hasAverage() ? bar(member.getAverage()) : "",
                    status.getNamedJobs() > 0 ? Integer.toString(member.getNamedJobs()) : "",
                    status.getNamedJobs() > 0 ? Formats.decimal(member.getJobsCost(), 1) : "",
                    prioritiesDiffer ? Formats.figure(member.getPriority()) : ""));
            cells.addAll(figures.cells(member.getFiguresMap()));
            cells.add(note(member));
            table.add(cells);
        }
        return table.lines();
    }

    private static void addDetail(ClusterStatus status, List<String> lines) {
        String mode = status.getMode().equals("advise") ? "advise (verdicts are not acted on)" : status.getMode();
        lines.addAll(majority(status));
        lines.add(line("Policy", status.getPolicy() + ", mode " + mode));
        if (status.hasVersion()) {
            lines.add(line("Version", version(status.getVersion())));
        }
        if (status.getFiguresCount() > 0) {
            lines.add(line("Figures", Formats.figures(status.getFiguresMap())));
        }
        if (status.hasCapacity()) {
            lines.add(line("Capacity", capacity(status.getCapacity())));
        }
        disagreements(status).forEach(sentence -> lines.add(line("Disagreement", sentence)));
        status.getWarningsList().forEach(warning -> lines.add(line("Warning", warning)));
        String when = status.getCycleTimeMillis() == 0 ? "" : ", " + Formats.time(status.getCycleTimeMillis());
        lines.add(line("Seen by", status.getNode() + " at cycle " + status.getCycle() + when));
    }

    private static String capacity(CapacityAdvice advice) {
        String action = switch (advice.getAction()) {
            case "none" -> "no advice";
            case "hold" -> "hold at " + Formats.count(advice.getNodes(), "node");
            default ->
                Formats.spaced(advice.getAction()) + " to " + Formats.count(advice.getRecommendedNodes(), "node");
        };
        return advice.getExplanation().isEmpty() ? action : action + ". " + advice.getExplanation();
    }

    private static String bar(double percent) {
        int filled = (int) Math.max(0, Math.min(BAR_WIDTH, Math.round(percent * BAR_WIDTH / 100)));
        return "[" + "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled) + "]";
    }

    private static String line(String label, String text) {
        return "%-13s%s".formatted(label, text);
    }
}
