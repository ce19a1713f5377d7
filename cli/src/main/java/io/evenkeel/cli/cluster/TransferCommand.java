package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.internal.http.Json;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.TransferJobRequest;
import io.evenkeel.proto.v1.TransferRequest;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "transfer",
        description = "Hand leadership over, and wait until the successor holds it.",
        footer = {"%nExamples:", "  evenkeel transfer", "  evenkeel transfer n2 --job relay"})
public final class TransferCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private ClusterOptions options = new ClusterOptions();

    @Mixin
    private JobOption job = new JobOption();

    @Parameters(arity = "0..1", paramLabel = "ID", description = "The successor (default: the best other node).")
    private String successor = "";

    public TransferCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        TransferRequest plain = TransferRequest.newBuilder().setTo(successor).build();
        TransferJobRequest named = TransferJobRequest.newBuilder()
                .setJob(job.name())
                .setTo(successor)
                .build();
        try (AdminClient cluster = options.connect()) {
            HistoryRecord record = cluster.change(
                    admin -> job.isDefault() ? admin.transfer(plain) : admin.transferJob(named), "history");
            if (options.wantsJson()) {
                terminal.printJson(Json.of(record));
            } else {
                String from = record.hasFrom() ? ", taking over from " + record.getFrom() : "";
                terminal.print(record.getTo() + " leads" + (job.isDefault() ? "" : " " + job.name()) + ", token "
                        + record.getToken() + from);
            }
        }
        return 0;
    }
}
