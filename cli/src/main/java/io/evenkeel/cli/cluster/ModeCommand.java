package io.evenkeel.cli.cluster;

import com.google.gson.JsonObject;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.SetModeRequest;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "mode",
        description = {
            "Show or set whether the policy moves the leader.",
            "Under advise its verdicts are only recorded. Failover and transfer work in both modes."
        },
        footer = {"%nExample:", "  evenkeel mode advise"})
public final class ModeCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private ClusterOptions options = new ClusterOptions();

    @Parameters(arity = "0..1", paramLabel = "auto|advise", description = "The mode to set.")
    private @Nullable String mode;

    public ModeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        SetModeRequest request = mode == null ? null : request(mode);
        try (AdminClient cluster = options.connect()) {
            ClusterStatus status = request == null
                    ? StatusCheck.requireFounded(cluster.status(), terminal)
                    : cluster.change(admin -> admin.setMode(request), "mode");
            if (options.wantsJson()) {
                JsonObject json = new JsonObject();
                json.addProperty("mode", status.getMode());
                terminal.printJson(json.toString());
            } else {
                terminal.print(status.getMode());
            }
        }
        return 0;
    }

    private static SetModeRequest request(String typed) {
        String name = typed.toLowerCase(Locale.ROOT);
        if (!List.of("auto", "advise").contains(name)) {
            throw new IllegalArgumentException("'" + typed + "' is not a mode; use auto or advise");
        }
        return SetModeRequest.newBuilder().setMode(name).build();
    }
}
