package io.evenkeel.internal.metrics;

import com.google.common.primitives.ImmutableDoubleArray;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.Durations;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The samples of the last cycles, so that the dashboard has a chart as soon as it is opened. */
public final class RecentLoad {
    static final int MAX_POINTS = 600;

    /**
     * One cycle's samples. Points share one list of members for as long as the membership stays the same.
     *
     * @param cycleMillis how long a cycle then was, which tells a slow beat from a silence
     * @param samples in the order of the members; NaN for a missing one
     */
    public record Point(
            long timeMillis,
            long cycleMillis,
            @Nullable String leader,
            List<String> members,
            ImmutableDoubleArray samples) {
        private static Point of(ClusterStatus status, List<String> members) {
            return new Point(
                    status.getCycleTimeMillis(),
                    Durations.parse(status.getSettingsOrDefault(PolicySettings.CYCLE.key(), "1s"))
                            .toMillis(),
                    status.hasLeader() ? status.getLeader() : null,
                    members,
                    ImmutableDoubleArray.copyOf(status.getMembersList().stream()
                            .map(member -> member.hasSample() ? member.getSample() : Double.NaN)
                            .toList()));
        }
    }

    private final Deque<Point> points = new ArrayDeque<>();

    RecentLoad() {}

    /** To be given every cycle, in order. */
    public synchronized void add(ClusterStatus status) {
        long timeMillis = status.getCycleTimeMillis();
        // Times come from whichever node wrote the cycle, and may step back. A chart needs them in order.
        while (!points.isEmpty() && points.getLast().timeMillis >= timeMillis) {
            points.removeLast();
        }
        Point last = points.peekLast();

        List<String> members =
                status.getMembersList().stream().map(MemberStatus::getId).toList();
        points.addLast(Point.of(status, last != null && last.members.equals(members) ? last.members : members));
        if (points.size() > MAX_POINTS) {
            points.removeFirst();
        }
    }

    /** The points later than that time, oldest first. */
    public synchronized List<Point> after(long timeMillis) {
        return points.stream().filter(point -> point.timeMillis > timeMillis).toList();
    }
}
