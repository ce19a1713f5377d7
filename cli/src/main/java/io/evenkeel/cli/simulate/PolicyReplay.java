package io.evenkeel.cli.simulate;

import io.evenkeel.cli.trace.TraceRow;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.replay.Replay;
import io.evenkeel.state.replay.Result;
import io.evenkeel.state.replay.Transfer;
import io.evenkeel.state.settings.Settings;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** One policy's replay, and the transfers that it has made. */
final class PolicyReplay {
    private final Settings settings;
    private final Replay replay;
    private final TransferSpool transfers;

    PolicyReplay(List<String> nodes, Settings settings) throws IOException {
        this.settings = settings;
        this.replay = new Replay(nodes, settings);
        this.transfers = new TransferSpool();
    }

    void replay(TraceRow row, double leaderCost) throws IOException {
        Optional<Transfer> transfer = replay.row(row.loads(), leaderCost);
        if (transfer.isPresent()) {
            transfers.add(transfer.get(), row.time().text());
        }
    }

    String policy() {
        return settings.get(PolicySettings.NAME);
    }

    int leader() {
        return replay.leader();
    }

    Result result() {
        return replay.result();
    }

    TransferSpool transfers() {
        return transfers;
    }
}
