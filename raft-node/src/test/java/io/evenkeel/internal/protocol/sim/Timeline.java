package io.evenkeel.internal.protocol.sim;

import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.state.ClusterView;
import java.util.Locale;
import java.util.StringJoiner;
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
    public void proposed(Node node, Entry entry) {
        StringJoiner commands = new StringJoiner(", ", "proposes ", "");
        entry.getCommandsList().forEach(command -> commands.add(describe(command)));
        add(node.machine, commands.toString());
    }

    @Override
    public void committed(Logged logged, ClusterView before) {
        StringJoiner commands = new StringJoiner(", ", "    entry " + logged.index + ": ", "");
        for (int i = 0; i < logged.outcomes.size(); i++) {
            Outcome outcome = logged.outcomes.get(i);
            String refusal = outcome.getMessage().isEmpty() ? "" : " REFUSED (" + outcome.getMessage() + ")";
            commands.add(describe(logged.entry.getCommands(i)) + refusal);
        }
        if (logged.view.handovers() > before.handovers() && logged.view.intent() != null) {
            commands.add("which begins a hand-over to '" + logged.view.intent().getTarget() + "'");
        }
        add(
                null,
                commands.setEmptyValue("    entry " + logged.index + " opens a term")
                        .toString());
    }

    @Override
    public void offered(Node node, String successor, Release release) {
        add(node.machine, "offers its release to " + successor);
    }

    @Override
    public void transferring(Node node, String target) {
        add(node.machine, "starts a Raft transfer to " + target);
    }

    @Override
    public void elected(Shift shift) {
        add(shift.node.machine, "ELECTED with token " + shift.token);
    }

    @Override
    public void draining(Node node, long token, Departure departure) {
        add(node.machine, "DRAINING, " + departure.reason() + ", for '" + departure.successor() + "'");
    }

    @Override
    public void revoked(Node node, long token, Ending ending) {
        add(node.machine, "REVOKED, " + ending);
    }

    private static String describe(Command command) {
        return switch (command.getKindCase()) {
            case GRANT ->
                "grant to " + command.getGrant().getNode() + " #"
                        + command.getGrant().getSerial()
                        + (command.getGrant().hasRelease()
                                ? " with the release"
                                : " on stamp " + command.getGrant().getStamp());
            case RENEW ->
                "renewal #" + command.getRenew().getSerial()
                        + (command.getRenew().getGraceMillis() > 0 ? " with grace" : "");
            case RELEASE -> "release of " + command.getRelease().getToken();
            case NOMINATE -> "nomination of " + command.getNominate().getNode();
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
