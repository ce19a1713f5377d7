package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Failure;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.client.KnownLeader;
import io.evenkeel.client.LeaderClient;
import io.evenkeel.proto.v1.JobStatus;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "leader",
        description = "Print the leader's id. Exits 1 if there is none.",
        footer = {"%nExample:", "  evenkeel leader --endpoints 10.0.0.1:7400,10.0.0.2:7400 --json"})
public final class LeaderCommand extends ClusterCommand {

    @Mixin
    private JobOption job = new JobOption();

    public LeaderCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws InterruptedException {
        Optional<KnownLeader> leader;
        try (LeaderClient client = leaderClient()) {
            leader = client.leader(job.name());
        }
        print(LeaderPrinter.json(leader), leader.map(KnownLeader::id).stream().toList());
        if (leader.isEmpty()) {
            throw new Failure(job.isDefault() ? "there is no leader just now; 'evenkeel status' says why" : whyNot());
        }
        return 0;
    }

    private String whyNot() throws InterruptedException {
        JobStatus status = jobStatus(job.name());
        return job.name() + " has no leader just now. " + (status.hasLeader() ? "Try again." : status.getExplanation());
    }
}
