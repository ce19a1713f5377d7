package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Failure;
import io.evenkeel.cli.terminal.Table;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.cli.terminal.Words;
import io.evenkeel.internal.http.Json;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.DrainMemberRequest;
import io.evenkeel.proto.v1.DrainResult;
import io.evenkeel.proto.v1.Joiner;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.proto.v1.RemoveMemberRequest;
import io.evenkeel.proto.v1.RestoreMemberRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "members",
        description = {
            "List the members, or drain, restore or remove one.",
            "A node joins by starting; there is no command for that."
        },
        footer = {"%nExamples:", "  evenkeel members", "  evenkeel members drain n2", "  evenkeel members remove n4"})
public final class MembersCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private ClusterOptions options = new ClusterOptions();

    public MembersCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        try (AdminClient cluster = options.connect()) {
            print(StatusCheck.requireFounded(cluster.status(), terminal));
        }
        return 0;
    }

    @Command(
            name = "drain",
            description = "Move every job off a member, and keep them off. Exits 1 if any stays, and says why.",
            footer = {"%nExample:", "  evenkeel members drain n2"})
    void drain(@Parameters(paramLabel = "ID", description = "The member to empty.") String id)
            throws InterruptedException {
        DrainMemberRequest request = DrainMemberRequest.newBuilder().setId(id).build();
        try (AdminClient cluster = options.connect()) {
            DrainResult result = cluster.change(admin -> admin.drainMember(request), "members");
            if (options.wantsJson()) {
                terminal.printJson(Json.of(result));
            } else if (result.getRemaining() == 0) {
                terminal.print(id + " is empty; " + Words.count(result.getMoved(), "job") + " moved");
            } else {
                Table table = new Table("JOB", "WHY IT STAYS");
                result.getJobsList().forEach(job -> table.add(job.getName(), job.getExplanation()));
                terminal.print(table.lines());
            }
            if (result.getRemaining() > 0) {
                throw new Failure(id + " still holds " + Words.count(result.getRemaining(), "job")
                        + "; it stays drained, and each moves as soon as it can");
            }
        }
    }

    @Command(
            name = "restore",
            description = "Let a drained member lead again.",
            footer = {"%nExample:", "  evenkeel members restore n2"})
    void restore(@Parameters(paramLabel = "ID", description = "The drained member.") String id)
            throws InterruptedException {
        RestoreMemberRequest request =
                RestoreMemberRequest.newBuilder().setId(id).build();
        try (AdminClient cluster = options.connect()) {
            ClusterStatus status = cluster.change(admin -> admin.restoreMember(request), "members");
            terminal.note("restored " + id);
            print(status);
        }
    }

    @Command(
            name = "remove",
            description = "Remove a member, unless that would lose the majority. A leader hands over first.",
            footer = {"%nExample:", "  evenkeel members remove n4"})
    void remove(@Parameters(paramLabel = "ID", description = "The member to remove.") String id)
            throws InterruptedException {
        RemoveMemberRequest request = RemoveMemberRequest.newBuilder().setId(id).build();
        try (AdminClient cluster = options.connect()) {
            ClusterStatus status = cluster.change(admin -> admin.removeMember(request), "members");
            terminal.note("removed " + id);
            print(status);
        }
    }

    private void print(ClusterStatus status) {
        if (options.wantsJson()) {
            List<String> members =
                    status.getMembersList().stream().map(Json::of).toList();
            List<String> joining =
                    status.getJoiningList().stream().map(Json::of).toList();
            terminal.printJson("{\"members\":[%s],\"joining\":[%s],\"failures_tolerated\":%s}"
                    .formatted(
                            String.join(",", members),
                            String.join(",", joining),
                            status.hasFailuresTolerated() ? status.getFailuresTolerated() : "null"));
            return;
        }
        Table table = new Table("NODE", "ROLE", "ADDRESS", "APPLICATION", "PRIORITY", "NOTE");
        for (MemberStatus member : status.getMembersList()) {
            table.add(
                    member.getId(),
                    member.getRole(),
                    member.getAddress(),
                    member.getAppAddress(),
                    Words.figure(member.getPriority()),
                    StatusText.note(member));
        }
        terminal.print(table.lines());
        terminal.print(summary(status));
    }

    /** Who is joining, and how near the cluster is to losing its majority. */
    static List<String> summary(ClusterStatus status) {
        List<String> lines = new ArrayList<>();
        for (Joiner joiner : status.getJoiningList()) {
            String why = joiner.hasWhy() ? " waits: " + joiner.getWhy() : "";
            lines.add(StatusText.line("Joining", joiner.getId() + " at " + joiner.getAddress() + why));
        }
        if (status.hasFailuresTolerated()) {
            int spare = status.getFailuresTolerated();
            lines.add(StatusText.line(
                    "Majority",
                    spare == 0 ? "lost if one more member fails" : "survives " + Words.count(spare, "more failure")));
        }
        return lines;
    }
}
