package io.evenkeel.internal.protocol.sim;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.job.Jobs;
import java.util.HashSet;
import java.util.Set;

/**
 * An entry's grants share one token: the last + 1, or a member's min-token, and at first the wall clock. So each job's
 * tokens grow, even if it has left the state in between. A renewal may take one more, to reserve it for a hand-over.
 */
final class GrowingTokens implements Observer {
    private final World world;
    private final Set<String> granted = new HashSet<>();
    private long last;

    GrowingTokens(World world) {
        this.world = world;
    }

    @Override
    public void committed(Logged logged, ClusterView before) {
        if (logged.entry == null) {
            return;
        }
        last = Math.max(last, logged.view.tokens().getFloor());
        long expected = last == 0 ? logged.entry.getWallMillis() : last + 1;
        for (Machine machine : world.machines) {
            if (logged.view.members().stream()
                    .anyMatch(member -> member.peer().equals(machine.peer) && member.profile() != null)) {
                expected = Math.max(expected, machine.minToken);
            }
        }
        JobState moving = before.defaultJob();
        boolean mayReserve = moving.hasIntent()
                && moving.getIntent().getToken() == 0
                && logged.entry.getCommandsList().stream().anyMatch(Command::hasRenew);
        long greatest = expected + (mayReserve ? 1 : 0);
        last = Math.max(last, Math.min(logged.view.tokens().getLast(), greatest));
        for (JobState job : logged.view.jobs().values()) {
            JobState old = before.jobs().getOrDefault(job.getName(), JobState.getDefaultInstance());
            if (Jobs.isHeld(job) && (job.getSession() != old.getSession() || job.getToken() != old.getToken())) {
                boolean fresh = job.getToken() >= expected && job.getToken() <= greatest;
                if (job.getToken() <= old.getToken()
                        || !(fresh || job.getToken() == old.getIntent().getToken())) {
                    throw new Violation(
                            "growing tokens", job.getName() + " got token " + job.getToken() + ", not " + expected);
                }
                if (!granted.add(job.getName()) && old.getToken() == 0) {
                    world.count(null, "job granted again after leaving the state");
                }
            }
        }
    }
}
