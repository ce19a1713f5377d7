package io.evenkeel.cli.simulate;

import com.google.gson.JsonObject;
import com.google.gson.stream.JsonWriter;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.state.replay.Result;
import io.evenkeel.state.replay.Transfer;
import java.io.IOException;
import java.util.List;

/** The result as one JSON object, streamed. Several policies go in a list of their own. */
final class JsonReport {
    private JsonReport() {}

    static void print(Simulation simulation, Terminal terminal) throws IOException {
        List<PolicyReplay> runs = simulation.runs();
        Result first = runs.get(0).result();
        try (JsonWriter json = new JsonWriter(terminal.jsonStream())) {
            json.beginObject();
            json.name("rows").value(first.rows());
            writeNames("nodes", simulation.nodes(), json);
            json.name("first_leader").value(simulation.nodes().get(0));
            json.name("optimal_cost").value(first.optimalCost());
            json.name("never_moving_cost").value(first.neverMovingCost());
            json.name("never_moving_gap_cost").value(first.neverMovingGapCost());
            writeGaps(simulation.gaps().byNode(), json);
            if (runs.size() == 1) {
                writeRun(runs.get(0), json);
            } else {
                json.name("policies").beginArray();
                for (PolicyReplay run : runs) {
                    writeRun(run, json.beginObject());
                    json.endObject();
                }
                json.endArray();
            }
            json.endObject();
        }
    }

    static JsonObject of(Transfer transfer, String time) {
        JsonObject json = new JsonObject();
        json.addProperty("row", transfer.row());
        json.addProperty("time", time);
        json.addProperty("from", transfer.from());
        json.addProperty("to", transfer.to());
        json.addProperty("reason", transfer.reason());
        json.addProperty("explanation", transfer.explanation());
        return json;
    }

    private static void writeGaps(List<Gaps.OfNode> gaps, JsonWriter json) throws IOException {
        json.name("gaps").beginArray();
        for (Gaps.OfNode gap : gaps) {
            json.beginObject();
            json.name("node").value(gap.node());
            json.name("missing_rows").value(gap.missingRows());
            json.name("longest").value(gap.longest());
            json.endObject();
        }
        json.endArray();
        if (!gaps.isEmpty()) {
            json.name("gap_scoring").value(Gaps.SCORING);
        }
    }

    private static void writeRun(PolicyReplay run, JsonWriter json) throws IOException {
        json.name("policy").value(run.policy());
        json.name("cost").value(run.result().cost());
        json.name("gap_cost").value(run.result().gapCost());
        writeTransfers(run.transfers(), false, json);
    }

    static void writeNames(String key, List<String> names, JsonWriter json) throws IOException {
        json.name(key).beginArray();
        for (String name : names) {
            json.value(name);
        }
        json.endArray();
    }

    static void writeTransfers(TransferSpool transfers, boolean withJob, JsonWriter json) throws IOException {
        json.name("transfers").beginArray();
        transfers.forEach(Long.MAX_VALUE, (transfer, time) -> {
            JsonObject one = of(transfer, time);
            if (withJob) {
                one.addProperty("job", transfer.job());
            }
            json.jsonValue(one.toString());
        });
        json.endArray();
    }
}
