package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Failure;
import io.evenkeel.cli.terminal.Formats;
import io.evenkeel.cli.terminal.Table;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.internal.http.Json;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.DrainMemberRequest;
import io.evenkeel.proto.v1.DrainResult;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.proto.v1.RemoveMemberRequest;
import io.evenkeel.proto.v1.RestoreMemberRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "members",
        description = {
            "List the members, or drain, restore or remove one.",
            "A node joins by starting; there is no command for that."
        },
        footer = {"%nExamples:", "  evenkeel members", "  evenkeel members drain n2", "  evenkeel members remove n4"})
public final class MembersCommand extends ClusterCommand {

    public MembersCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws InterruptedException {
        printMembers(foundedStatus());
        return 0;
    }

    @Command(
            name = "drain",
            description = "Move every job off a member, and keep them off. Exits 1 if any stays, and says why.",
            footer = {"%nExample:", "  evenkeel members drain n2"})
    void drain(@Parameters(paramLabel = "ID", description = "The member to empty.") String id)
            throws InterruptedException {
        DrainMemberRequest request = DrainMemberRequest.newBuilder().setId(id).build();
        DrainResult result = change(admin -> admin.drainMember(request), "members");
        if (json) {
            terminal.printJson(result);
        } else if (result.getRemaining() == 0) {
            terminal.print(id + " is empty; " + Formats.count(result.getMoved(), "job") + " moved");
        } else {
            Table table = new Table("JOB", "WHY IT STAYS");
            result.getJobsList().forEach(job -> table.add(job.getName(), job.getExplanation()));
            terminal.print(table.lines());
        }
        if (result.getRemaining() > 0) {
            throw new Failure(id + " still holds " + Formats.count(result.getRemaining(), "job")
                    + "; it stays drained, and each moves as soon as it can");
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
        printMembers(change(admin -> admin.restoreMember(request), "members"));
        terminal.note("restored " + id);
    }

    @Command(
            name = "remove",
            description = "Remove a member, unless that would lose the majority. A leader hands over first.",
            footer = {"%nExample:", "  evenkeel members remove n4"})
    void remove(@Parameters(paramLabel = "ID", description = "The member to remove.") String id)
            throws InterruptedException {
        RemoveMemberRequest request = RemoveMemberRequest.newBuilder().setId(id).build();
        printMembers(change(admin -> admin.removeMember(request), "members"));
        terminal.note("removed " + id);
    }

    private void printMembers(ClusterStatus status) {
        if (json) {
            terminal.printJson(new Json()
                    .with("members", status.getMembersList())
                    .with("joining", status.getJoiningList())
                    .with("failures_tolerated", status.hasFailuresTolerated() ? status.getFailuresTolerated() : null));
            return;
        }
        Table table = new Table("NODE", "ROLE", "ADDRESS", "APPLICATION", "PRIORITY", "NOTE");
        for (MemberStatus member : status.getMembersList()) {
            table.add(
                    member.getId(),
                    member.getRole(),
                    member.getAddress(),
                    member.getAppAddress(),
                    Formats.figure(member.getPriority()),
                    StatusText.note(member));
        }
        terminal.print(table.lines());
        terminal.print(StatusText.majority(status));
    }
}
