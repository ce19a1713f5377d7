package io.evenkeel.internal.runtime;

import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.ReplicaLag;
import io.evenkeel.internal.status.NodeState;
import io.evenkeel.internal.threads.Log;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.log.MoveOutcomes;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the few log lines that matter: what changed since the last look. */
final class EventLog {
    private static final Logger LOG = LoggerFactory.getLogger(EventLog.class);
    private static final Duration GRACE_REMINDER = Duration.ofMinutes(10);

    private final String id;
    private final Log log;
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

    void draining(Departure departure) {
        String to = departure.successor().isEmpty() ? "" : " to " + departure.successor();
        String detail = departure.detail().isEmpty() ? "" : ": " + departure.detail();
        log.info(LOG, "{}: handing over{} ({}{})", id, to, departure.reason(), detail);
    }

    void revoked(Ending ending) {
        switch (ending) {
            case LAPSED -> log.warn(LOG, "{}: no longer leads: its lease ran out before a majority extended it", id);
            case DRAIN_OVERRAN ->
                log.warn(
                        LOG, "{}: the application did not stop within drain-timeout; the lease is left to run out", id);
            case DRAINED -> {}
        }
    }

    void observe(NodeState state, boolean stalledNow, long now) {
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
            tellLeader(state.leader(now), view);
            last = state;
        }
    }

    private void tellGrace(ClusterStatus status, long now) {
        boolean asking = status.getLeader().equals(id) && status.getGraceMillis() > 0;
        if (asking && (toldGraceNanos == null || now - toldGraceNanos > GRACE_REMINDER.toNanos())) {
            log.warn(
                    LOG,
                    "{}: lengthens its lease: it is slow to extend it, or its garbage collector is falling behind",
                    id);
            toldGraceNanos = now;
        }
    }

    private void tellMembers(ClusterView view) {
        List<String> ids = idsOf(view);
        if (!ids.isEmpty() && (last == null || !ids.equals(idsOf(last.view())))) {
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

    private void tellLeader(LeaderInfo info, ClusterView view) {
        String current = info.getLeader() + " leads, token " + info.getToken();
        if (info.hasLeader() && !current.equals(leader)) {
            leader = current;
            String why = view.history().stream()
                    .filter(record -> record.getToken() == info.getToken())
                    .findFirst()
                    .map(record -> " (" + record.getReason() + "). " + record.getExplanation())
                    .orElse("");
            log.info(LOG, "{}: {}{}", id, current, why);
        }
    }

    private static List<String> idsOf(ClusterView view) {
        return view.members().stream().map(member -> member.peer().getId()).toList();
    }
}
