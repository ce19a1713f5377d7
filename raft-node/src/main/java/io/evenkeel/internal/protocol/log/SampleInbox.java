package io.evenkeel.internal.protocol.log;

import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.internal.AgedSample;
import io.evenkeel.proto.internal.Report;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.placement.CostRule;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The samples that the Raft leader has been sent, and has not yet put in a cycle. */
final class SampleInbox {
    private record Held(Sample sample, long takenNanos) {}

    private static final class Sender {
        final long process;
        final Deque<Held> samples = new ArrayDeque<>();
        long serial;

        Sender(long process) {
            this.process = process;
        }
    }

    private final SortedMap<String, Sender> senders = new TreeMap<>();

    /** Returns the serial of the newest sample that it has had from that process. */
    long add(String node, Report report, int members, long now) {
        if (senders.size() >= 2 * Limits.MAX_MEMBERS && !senders.containsKey(node)) {
            senders.clear();
        }
        Sender sender = senders.get(node);
        if (sender == null || sender.process != report.getProcess()) {
            sender = new Sender(report.getProcess());
            senders.put(node, sender);
        }
        for (AgedSample aged : report.getSamplesList()) {
            if (aged.getSample().getSerial() > sender.serial) {
                sender.serial = aged.getSample().getSerial();
                long ageMillis = Math.max(0, Math.min(aged.getAgeMillis(), Limits.MAX_LEASE_MILLIS));
                sender.samples.add(new Held(bounded(node, aged.getSample(), members), now - Timing.nanos(ageMillis)));
            }
            if (sender.samples.size() > Cycles.MAX_BACKLOG) {
                sender.samples.removeFirst();
            }
        }
        return sender.serial;
    }

    boolean hasHeardFrom(ClusterView.Member member) {
        Sender sender = senders.get(member.id());
        return sender != null && sender.process == member.process();
    }

    /** Each member's newest sample from before that time, unless the log has it already. */
    List<Sample> takeUntil(long nanos, ClusterView view) {
        List<Sample> taken = new ArrayList<>();
        for (ClusterView.Member member : view.members()) {
            Sender sender = senders.get(member.id());
            Sample newest = null;
            while (sender != null
                    && !sender.samples.isEmpty()
                    && sender.samples.getFirst().takenNanos() - nanos <= 0) {
                newest = sender.samples.removeFirst().sample();
            }
            if (newest != null && hasHeardFrom(member) && newest.getSerial() > member.sampleSerial()) {
                taken.add(newest);
            }
        }
        return taken;
    }

    /** Only so much text and so many costs reach the log. */
    private static Sample bounded(String node, Sample sample, int members) {
        Sample.Builder bounded =
                sample.toBuilder().setNode(node).clearJobCosts().setProblem(Limits.clip(sample.getProblem()));
        if (sample.hasLoad()) {
            int bytes = 0;
            for (Map.Entry<String, Double> cost : sample.getJobCostsMap().entrySet()) {
                bytes += CostRule.bytesOf(cost.getKey());
                if (bytes <= CostRule.maxBytes(members) && Limits.isValidId(cost.getKey())) {
                    bounded.putJobCosts(cost.getKey(), cost.getValue());
                }
            }
        }
        return bounded.build();
    }
}
