package io.evenkeel.internal.runtime;

import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.internal.protocol.ReplicaLag;
import io.evenkeel.internal.status.NodeState;
import io.evenkeel.internal.threads.Log;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.MoveOutcomes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the few log lines that matter: what changed since the last look. */
final class EventLog {
    private static final Logger LOG = LoggerFactory.getLogger(EventLog.class);
    private static final int NAMES_IN_A_LINE = 5;
    private static final Duration GRACE_REMINDER = Duration.ofMinutes(10);

    private final String id;
    private final Log log;

    /** What has happened to named jobs in this step. A thousand may move at once, so those alike share a line. */
    private final Map<News, List<String>> news = new LinkedHashMap<>();

    private record News(String text, boolean bad) {}

    private @Nullable NodeState last;
    private String leader = "";
    private long recordsSeen = -1;
    private boolean inTouch;
    private boolean stalled;
    private @Nullable String warning;
    private @Nullable Long toldGraceNanos;

    EventLog(String id, Log log) {
        this.log = log;
        this.id = id;
    }

    void elected(Lease lease) {
        if (!lease.job().equals(Jobs.DEFAULT)) {
            tell(lease, new News("leads, token " + lease.token(), false));
        }
    }

    void draining(Lease lease, Departure departure) {
        String to = departure.successor().isEmpty() ? "" : " to " + departure.successor();
        String detail = departure.detail().isEmpty() ? "" : ": " + departure.detail();
        tell(lease, new News("handing over" + to + " (" + departure.reason() + detail + ")", false));
    }

    void revoked(Lease lease, Ending ending) {
        switch (ending) {
            case LAPSED ->
                tell(lease, new News("no longer leads: its lease ran out before a majority extended it", true));
            case DRAIN_OVERRAN ->
                tell(
                        lease,
                        new News(
                                "the application did not stop within drain-timeout; the lease is left to run out",
                                true));
            case DRAINED -> {}
        }
    }

    void observe(NodeState state, boolean stalledNow, long now) {
        news.forEach((what, jobs) -> write(id + ": " + listed(jobs), what));
        news.clear();
        if (stalledNow && !stalled) {
            log.warn(LOG, "{}: {}", id, ReplicaLag.CAUSE);
        }
        stalled = stalledNow;
        if (state.warning() != null && !state.warning().equals(warning)) {
            log.warn(LOG, "{}: {}", id, state.warning());
        }
        warning = state.warning();
        boolean wasInTouch = inTouch;
        inTouch = state.isInTouch(now);
        if (wasInTouch && !inTouch && state.trouble() == null) {
            log.warn(LOG, "{}: {}", id, state.problem(now).orElse(""));
        }
        if (inTouch) {
            ClusterView view = state.view();
            tellMembers(view);
            tellAttempts(view);
            tellGrace(view.status(), now);
            tellLeader(state, now);
            last = state;
        }
    }

    private void tell(Lease lease, News what) {
        if (lease.job().equals(Jobs.DEFAULT)) {
            write(id, what);
        } else {
            news.computeIfAbsent(what, first -> new ArrayList<>()).add(lease.job());
        }
    }

    private void write(String subject, News what) {
        if (what.bad()) {
            log.warn(LOG, "{}: {}", subject, what.text());
        } else {
            log.info(LOG, "{}: {}", subject, what.text());
        }
    }

    private static String listed(List<String> jobs) {
        int shown = Math.min(jobs.size(), NAMES_IN_A_LINE);
        return (jobs.size() == 1 ? "job " : "jobs ")
                + String.join(", ", jobs.subList(0, shown))
                + (shown < jobs.size() ? " and " + (jobs.size() - shown) + " more" : "");
    }

    private void tellGrace(ClusterStatus status, long now) {
        boolean asking = status.getLeader().equals(id) && status.getGraceMillis() > 0;
        if (asking && (toldGraceNanos == null || now - toldGraceNanos > GRACE_REMINDER.toNanos())) {
            log.warn(
                    LOG,
                    "{}: lengthens its lease: it is short of CPU or slow to extend it, or its garbage collector is falling behind",
                    id);
            toldGraceNanos = now;
        }
    }

    private void tellMembers(ClusterView view) {
        List<String> ids = view.memberIds();
        if (!ids.isEmpty() && (last == null || !ids.equals(last.view().memberIds()))) {
            log.info(LOG, "{}: members are {}", id, String.join(", ", ids));
        }
    }

    private void tellAttempts(ClusterView view) {
        long newest = view.history().isEmpty()
                ? 0
                : view.history().get(view.history().size() - 1).getNumber();
        if (recordsSeen >= 0 && newest > recordsSeen) {
            view.history().stream()
                    .filter(record -> record.getNumber() > recordsSeen)
                    .filter(record ->
                            List.of(MoveOutcomes.ABORTED, MoveOutcomes.ADVISED).contains(record.getOutcome()))
                    .forEach(record ->
                            log.info(LOG, "{}: move {}: {}", id, record.getOutcome(), record.getExplanation()));
        }
        recordsSeen = newest;
    }

    private void tellLeader(NodeState state, long now) {
        LeaderInfo info = state.leader(Jobs.DEFAULT, now);
        String current = info.getLeader() + " leads, token " + info.getToken();
        // A node that was passed the job learns the reason from the log, a moment later.
        if (info.hasLeader() && !state.isAheadOfLog() && !current.equals(leader)) {
            leader = current;
            String why = state.view().history().stream()
                    .filter(record -> record.getToken() == info.getToken())
                    .findFirst()
                    .map(record -> " (" + record.getReason() + "). " + record.getExplanation())
                    .orElse("");
            log.info(LOG, "{}: {}{}", id, current, why);
        }
    }
}
