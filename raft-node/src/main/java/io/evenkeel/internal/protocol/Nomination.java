package io.evenkeel.internal.protocol;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Intent;
import io.evenkeel.proto.internal.Nominate;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The Raft leader uses the rest of a silent holder's lease to name the best live successor. */
final class Nomination {
    private final LeaseExpiry expiry;
    private final RetryTimer retry = new RetryTimer();
    private final Set<String> passedOver = new HashSet<>();
    private long stamp = -1;
    private String nominee = "";
    private long nomineeNanos;

    Nomination(LeaseExpiry expiry) {
        this.expiry = expiry;
    }

    void step(Step step) {
        if (stamp != step.grant.getStamp() || !nominee.equals(step.grant.getNominee())) {
            if (stamp != step.grant.getStamp()) {
                passedOver.clear();
            }
            stamp = step.grant.getStamp();
            nominee = step.grant.getNominee();
            nomineeNanos = step.now;
        }
        if (!step.raft.leading() || !isNeeded(step) || !hasHeardEnough(step)) {
            return;
        }
        long calledNanos = Step.later(Step.later(expiry.opensNanos(), nomineeNanos), step.route.sinceNanos());
        if (!nominee.isEmpty() && step.reached(calledNanos + step.timing.renewNanos())) {
            passedOver.add(nominee);
        }
        List<String> candidates = candidates(step);
        if (candidates.isEmpty()) {
            passedOver.clear();
            return;
        }
        boolean claiming = candidates.contains(nominee) && step.reached(expiry.opensNanos());
        if (!claiming && !candidates.get(0).equals(nominee) && retry.allows(step, step.timing.retryNanos())) {
            step.propose(Command.newBuilder()
                    .setNominate(Nominate.newBuilder().setStamp(stamp).setNode(candidates.get(0))));
        }
    }

    /** In the last 3/8 of a lease before the grant may be claimed: without grace, from the second missed renewal. */
    private boolean isNeeded(Step step) {
        return !step.replica.isHeld() || step.reached(expiry.opensNanos() - step.replica.leaseNanos() * 3 / 8);
    }

    /** A new Raft leader gives the others a moment to answer and declare themselves, lest the quickest win. */
    private static boolean hasHeardEnough(Step step) {
        boolean heardAll = step.view.members().stream().allMatch(member -> {
            String id = member.peer().getId();
            return id.equals(step.grant.getHolder())
                    || (step.seemsLive(id) && step.view.ranking().contains(id));
        });
        return heardAll || step.reached(step.route.sinceNanos() + step.timing.retryNanos() * 2);
    }

    /** By rank, but with the target of an unfinished hand-over first and the holder last. */
    private List<String> candidates(Step step) {
        Intent intent = step.view.intent();
        String target = intent == null ? "" : intent.getTarget();
        return step.view.ranking().stream()
                .filter(id -> step.seemsLive(id) && !passedOver.contains(id))
                .sorted(Comparator.comparing((String id) -> !id.equals(target))
                        .thenComparing(id -> id.equals(step.grant.getHolder())))
                .toList();
    }
}
