package io.evenkeel.cli.simulate;

import io.evenkeel.internal.http.Json;
import io.evenkeel.state.replay.Transfer;

/** A transfer, with the time of its row as the trace spells it. */
record TimedTransfer(Transfer transfer, String time) {
    Json json() {
        return new Json()
                .with("row", transfer.row())
                .with("time", time)
                .with("from", transfer.from())
                .with("to", transfer.to())
                .with("reason", transfer.reason())
                .with("explanation", transfer.explanation());
    }

    String line(String subject) {
        String when = time.equals(Long.toString(transfer.row())) ? "" : " (" + time + ")";
        return "row " + transfer.row() + when + ": " + subject + transfer.from() + " -> " + transfer.to() + ". "
                + transfer.explanation();
    }
}
