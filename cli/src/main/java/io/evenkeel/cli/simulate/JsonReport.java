package io.evenkeel.cli.simulate;

import com.google.common.collect.Iterables;
import io.evenkeel.internal.http.Json;
import io.evenkeel.state.replay.Result;
import java.util.List;

/** A result as one JSON object. Several policies go in a list of their own. */
final class JsonReport {
    private JsonReport() {}

    static Json of(Simulation simulation) {
        List<PolicyReplay> runs = simulation.runs();
        Result first = runs.get(0).result();
        List<Json> gaps = simulation.gaps().byNode().stream()
                .map(gap -> new Json()
                        .with("node", gap.node())
                        .with("missing_rows", gap.missingRows())
                        .with("longest", gap.longest()))
                .toList();
        Json json = new Json()
                .with("rows", first.rows())
                .with("nodes", simulation.nodes())
                .with("first_leader", simulation.nodes().get(0))
                .with("optimal_cost", first.optimalCost())
                .with("never_moving_cost", first.neverMovingCost())
                .with("never_moving_gap_cost", first.neverMovingGapCost())
                .with("gaps", gaps);
        if (!gaps.isEmpty()) {
            json.with("gap_scoring", Gaps.SCORING);
        }
        return runs.size() == 1
                ? withRun(json, runs.get(0))
                : json.with("policies", Iterables.transform(runs, run -> withRun(new Json(), run)));
    }

    private static Json withRun(Json json, PolicyReplay run) {
        return json.with("policy", run.policy())
                .with("cost", run.result().cost())
                .with("gap_cost", run.result().gapCost())
                .with("transfers", Iterables.transform(run.transfers(), TimedTransfer::json));
    }
}
