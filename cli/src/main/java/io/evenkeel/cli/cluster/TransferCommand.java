package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.TransferJobRequest;
import io.evenkeel.proto.v1.TransferRequest;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "transfer",
        description = "Hand leadership over, and wait until the successor holds it.",
        footer = {"%nExamples:", "  evenkeel transfer", "  evenkeel transfer n2 --job relay"})
public final class TransferCommand extends ClusterCommand {

    @Mixin
    private JobOption job = new JobOption();

    @Parameters(arity = "0..1", paramLabel = "ID", description = "The successor (default: the best other node).")
    private String successor = "";

    public TransferCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws InterruptedException {
        TransferRequest plain = TransferRequest.newBuilder().setTo(successor).build();
        TransferJobRequest named = TransferJobRequest.newBuilder()
                .setJob(job.name())
                .setTo(successor)
                .build();
        HistoryRecord record =
                change(admin -> job.isDefault() ? admin.transfer(plain) : admin.transferJob(named), "history");
        String what = job.isDefault() ? "" : " " + job.name();
        String from = record.hasFrom() ? ", taking over from " + record.getFrom() : "";
        print(record, List.of(record.getTo() + " leads" + what + ", token " + record.getToken() + from));
        return 0;
    }
}
