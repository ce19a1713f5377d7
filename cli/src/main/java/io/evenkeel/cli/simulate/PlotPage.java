package io.evenkeel.cli.simulate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.io.Resources;
import com.google.gson.stream.JsonWriter;
import io.evenkeel.internal.http.Dashboard;
import io.evenkeel.internal.http.Json;
import io.evenkeel.state.replay.Result;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A simulation as one HTML page, with its data, its script and the chart library inside. */
final class PlotPage {
    private static final int MAX_TRANSFERS_LISTED = 500;

    private PlotPage() {}

    static String of(String title, Simulation simulation) throws IOException {
        StringWriter data = new StringWriter();
        JsonWriter json = new JsonWriter(data);
        // So that no name can end the script element that holds the data.
        json.setHtmlSafe(true);
        Json.writeAndClose(json, data(title, simulation));
        String uplot = "/" + Dashboard.UPLOT;
        return resource("plot.html")
                .replace("/*library-style*/", resource(uplot + "uPlot.min.css"))
                .replace("/*library*/", resource(uplot + "uPlot.iife.min.js"))
                .replace("/*script*/", resource("plot.js"))
                .replace("/*data*/", data.toString());
    }

    private static Json data(String title, Simulation simulation) {
        List<PlotPoint> points = simulation.downsampled().points();
        List<String> labels = AxisLabels.of(simulation.nodes());
        List<Json> nodes = IntStream.range(0, labels.size())
                .mapToObj(node -> new Json()
                        .with("name", simulation.nodes().get(node))
                        .with("label", labels.get(node))
                        .with("loads", series(points, point -> point.load(node))))
                .toList();
        List<Json> runs = IntStream.range(0, simulation.runs().size())
                .mapToObj(index -> run(simulation.runs().get(index), index, points))
                .toList();
        ScoreTable scores = ScoreTable.of(simulation);
        return new Json()
                .with("title", title)
                .with("rows", simulation.runs().get(0).result().rows())
                .with("scoreHeadings", scores.headings())
                .with("scores", scores.rows())
                .with("footnotes", scores.footnotes())
                .with("settings", simulation.assumptions())
                .with("standingRows", Result.STANDING_ROWS)
                .with("rowsPerPoint", simulation.downsampled().rowsPerPoint())
                .with("times", series(points, PlotPoint::time))
                .with("nodes", nodes)
                .with("runs", runs);
    }

    private static Json run(PolicyReplay run, int index, List<PlotPoint> points) {
        Iterable<TimedTransfer> listed = Iterables.limit(run.transfers(), MAX_TRANSFERS_LISTED);
        return new Json()
                .with("policy", run.policy())
                .with("cost", run.result().cost())
                .with("transferCount", run.result().transfers())
                .with("transfers", Iterables.transform(listed, TimedTransfer::json))
                .with("leaderLoads", series(points, point -> point.leaderLoad(index)))
                .with("leaders", series(points, point -> point.leaders(index)));
    }

    private static List<?> series(List<PlotPoint> points, Function<PlotPoint, ?> value) {
        return points.stream().map(value).toList();
    }

    private static String resource(String name) throws IOException {
        return Resources.toString(Resources.getResource(PlotPage.class, name), UTF_8);
    }
}
