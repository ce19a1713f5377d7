package io.evenkeel.internal.protocol.sim;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerRequest;
import io.evenkeel.proto.internal.Release;
import java.util.List;

/** A grant is released once its lease has ended, and its work has stopped or has run out of the time it was given. */
final class ReleaseAfterStop implements Observer {
    private final World world;

    ReleaseAfterStop(World world) {
        this.world = world;
    }

    @Override
    public void sent(Node node, Peer to, PeerRequest request) {
        if (request.hasPass()) {
            check(request.getPass().getRelease());
        }
    }

    @Override
    public void proposed(Node node, List<Command> commands) {
        commands.stream().filter(Command::hasRelease).forEach(command -> check(command.getRelease()));
    }

    @Override
    public void appended(Node node, Entry entry) {
        proposed(node, entry.getCommandsList());
    }

    private void check(Release release) {
        for (Turn turn : world.turns) {
            if (turn.token == release.getToken() && turn.job.equals(release.getJob())) {
                require(turn.node.process == release.getProcess(), turn, "by another process");
                require(turn.hasEnded(), turn, "while its lease is valid");
                require(!turn.isWorking() || world.now() >= turn.givenUntil(), turn, "while its work counts on it");
                if (turn.isWorking()) {
                    world.count(null, "abandoned grant released");
                }
            }
        }
    }

    private static void require(boolean holds, Turn turn, String how) {
        if (!holds) {
            throw new Violation("release after stop", turn + " is released " + how);
        }
    }
}
