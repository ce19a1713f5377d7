package io.evenkeel.internal.metrics;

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

    /** One cycle's samples. Points share one list of members for as long as the membership stays the same. */
    public static final class Point {
        private final long timeMillis;
        private final long cycleMillis;
        private final @Nullable String leader;
        private final List<String> members;
        private final float[] samples;

        private Point(ClusterStatus status, List<String> members) {
            this.timeMillis = status.getCycleTimeMillis();
            this.cycleMillis = Durations.parse(status.getSettingsOrDefault(PolicySettings.CYCLE.key(), "1s"))
                    .toMillis();
            this.leader = status.hasLeader() ? status.getLeader() : null;
            this.members = members;
            this.samples = new float[members.size()];
            for (int i = 0; i < samples.length; i++) {
                MemberStatus member = status.getMembers(i);
                samples[i] = member.hasSample() ? (float) member.getSample() : Float.NaN;
            }
        }

        public long timeMillis() {
            return timeMillis;
        }

        /** How long a cycle then was, which tells a slow beat from a silence. */
        public long cycleMillis() {
            return cycleMillis;
        }

        public @Nullable String leader() {
            return leader;
        }

        public List<String> members() {
            return members;
        }

        /** The sample of the member at that place in {@link #members()}; NaN if it was missing. */
        public double sample(int member) {
            return samples[member];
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
        points.addLast(new Point(status, last != null && last.members.equals(members) ? last.members : members));
        if (points.size() > MAX_POINTS) {
            points.removeFirst();
        }
    }

    /** The points later than that time, oldest first. */
    public synchronized List<Point> after(long timeMillis) {
        return points.stream().filter(point -> point.timeMillis > timeMillis).toList();
    }
}
