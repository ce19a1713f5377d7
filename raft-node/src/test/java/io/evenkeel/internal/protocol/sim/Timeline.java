package io.evenkeel.internal.protocol.sim;

import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerRequest;
import io.evenkeel.state.ClusterView;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A run as lines that a person can read. It costs more than the run, so it is written only for a replay. */
final class Timeline implements Observer {
    private final Agenda agenda;
    private final StringBuilder lines = new StringBuilder();

    Timeline(Agenda agenda) {
        this.agenda = agenda;
    }

    static String seconds(long nanos) {
        return String.format(Locale.ROOT, "%.4f s", nanos / 1e9);
    }

    void add(@Nullable Machine machine, String what) {
        lines.append(String.format("%11s  %-3s %s%n", seconds(agenda.now()), machine == null ? "" : machine, what));
    }

    @Override
    public void sent(Node node, Peer to, PeerRequest request) {
        if (request.hasWithdraw()) {
            add(
                    node.machine,
                    "asks " + to.getId() + " to withdraw from session "
                            + request.getWithdraw().getSession());
        }
    }

    @Override
    public void proposed(Node node, List<Command> commands) {
        add(node.machine, commands.stream().map(Timeline::describe).collect(Collectors.joining(", ", "proposes ", "")));
    }

    @Override
    public void committed(Logged logged, ClusterView before) {
        StringJoiner commands = new StringJoiner(", ", "    entry " + logged.index + ": ", "");
        for (int i = 0; i < logged.outcomes.size(); i++) {
            Outcome outcome = logged.outcomes.get(i);
            String refusal = outcome.getMessage().isEmpty() ? "" : " REFUSED (" + outcome.getMessage() + ")";
            commands.add(describe(logged.entry.getCommands(i)) + refusal);
        }
        for (JobState job : logged.view.jobs().values()) {
            if (job.getToken() > before.tokens().getLast()) {
                commands.add("GRANTS " + job.getName() + " to " + job.getHolder() + " in session " + job.getSession());
            } else if (job.getIntent().getNumber() > before.handovers()) {
                commands.add("begins to hand " + job.getName() + " to '"
                        + job.getIntent().getTarget() + "'");
            }
        }
        add(
                null,
                commands.setEmptyValue("    entry " + logged.index + " is empty")
                        .toString());
    }

    @Override
    public void transferring(Node node, String target) {
        add(node.machine, "starts a Raft transfer to " + target);
    }

    @Override
    public void elected(Turn turn) {
        add(turn.node.machine, "ELECTED for " + turn.job + " with token " + turn.token);
    }

    @Override
    public void draining(Node node, Lease lease, Departure departure) {
        add(
                node.machine,
                "DRAINING " + lease.job() + ", " + departure.reason() + ", for '" + departure.successor() + "'");
    }

    @Override
    public void revoked(Node node, Lease lease, Ending ending) {
        add(node.machine, "REVOKED " + lease.job() + ", " + ending);
    }

    private static String describe(Command command) {
        return switch (command.getKindCase()) {
            case RENEW ->
                "renewal #" + command.getRenew().getSerial() + " of session "
                        + command.getRenew().getSession()
                        + (command.getRenew().getGraceMillis() > 0 ? " with grace" : "");
            case STANDBY -> "standby for " + command.getStandby().getNode();
            case EXPIRE -> "expiry of session " + command.getExpire().getSession();
            case RELEASE -> "release of " + command.getRelease().getJob();
            case OFFER ->
                "offer #" + command.getOffer().getSerial() + " of "
                        + command.getOffer().getNode();
            case INTEND -> "intent, " + command.getIntend().getReason();
            case ABORT -> "abort, " + command.getAbort().getDetail();
            case CYCLE ->
                "cycle " + command.getCycle().getNumber() + " with "
                        + command.getCycle().getSamplesCount();
            case DECLARE ->
                "profile of " + command.getDeclare().getPeer().getId() + " '"
                        + command.getDeclare().getProfile().getIneligible()
                        + command.getDeclare().getProfile().getReluctant() + "'";
            default -> command.getKindCase().name().toLowerCase(Locale.ROOT);
        };
    }

    @Override
    public String toString() {
        return lines.toString();
    }
}
