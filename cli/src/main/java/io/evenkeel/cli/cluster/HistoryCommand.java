package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.proto.v1.History;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "history",
        description = "List the changes of leader, oldest first, and why each was made.",
        footer = {"%nExample:", "  evenkeel history --limit 3 --figures"})
public final class HistoryCommand extends ClusterCommand {

    @Mixin
    private JobOption job = new JobOption();

    @Option(names = "--limit", paramLabel = "N", description = "Only the newest N records.")
    private int limit;

    @Option(names = "--figures", description = "Add the loads, figures and settings behind each record.")
    private boolean figures;

    public HistoryCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws InterruptedException {
        if (limit < 0) {
            throw new IllegalArgumentException("--limit: " + limit + " is negative");
        }
        String asked = job.isGiven() ? job.name() : "";
        try (AdminClient cluster = connect()) {
            // Asked first, since a release without named jobs fails this, and would give the default job's history.
            boolean unknown = !job.isDefault() && JobOption.isUnknown(cluster.job(asked));
            History history = cluster.history(asked, limit);
            if (unknown && history.getRecordsCount() == 0) {
                throw new IllegalArgumentException(job.unknown());
            }
            if (json) {
                terminal.printJson(history);
            } else if (history.getRecordsCount() == 0) {
                terminal.note("no node has led yet");
            } else {
                terminal.print(figures ? HistoryText.inFull(history) : HistoryText.table(history));
            }
        }
        return 0;
    }
}
