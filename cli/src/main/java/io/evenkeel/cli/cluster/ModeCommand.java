package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.internal.http.Json;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.SetModeRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "mode",
        description = {
            "Show or set whether the policy moves the leader.",
            "Under advise its verdicts are only recorded. Failover and transfer work in both modes."
        },
        footer = {"%nExample:", "  evenkeel mode advise"})
public final class ModeCommand extends ClusterCommand {
    private enum Mode {
        AUTO,
        ADVISE
    }

    @Parameters(arity = "0..1", paramLabel = "auto|advise", description = "The mode to set.")
    private @Nullable Mode mode;

    public ModeCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws InterruptedException {
        ClusterStatus status = mode == null ? foundedStatus() : set(mode);
        print(new Json().with("mode", status.getMode()), List.of(status.getMode()));
        return 0;
    }

    private ClusterStatus set(Mode wanted) throws InterruptedException {
        return change(
                admin -> admin.setMode(
                        SetModeRequest.newBuilder().setMode(wanted.name()).build()),
                "mode");
    }
}
