package io.evenkeel.cli.simulate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.evenkeel.state.replay.Result;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Properties;
import java.util.function.Function;

/** A simulation as one HTML page, with its data, its script and the chart library inside. */
final class PlotPage {
    private static final int MAX_TRANSFERS_LISTED = 500;

    // By default Gson escapes < and >, so no name can end the script element that holds the data.
    private static final Gson GSON = new Gson();

    private PlotPage() {}

    static String of(String title, Simulation simulation) throws IOException {
        String uplot = uplotDirectory();
        return resource("plot.html")
                .replace("/*library-style*/", resource(uplot + "dist/uPlot.min.css"))
                .replace("/*library*/", resource(uplot + "dist/uPlot.iife.min.js"))
                .replace("/*script*/", resource("plot.js"))
                .replace("/*data*/", GSON.toJson(data(title, simulation)));
    }

    private static JsonObject data(String title, Simulation simulation) throws IOException {
        List<PlotPoint> points = simulation.downsampled().points();
        Result yardstick = simulation.runs().get(0).result();
        JsonObject data = new JsonObject();
        data.addProperty("title", title);
        data.addProperty("rows", yardstick.rows());
        ScoreTable scores = ScoreTable.of(simulation);
        data.add("scoreHeadings", GSON.toJsonTree(scores.headings()));
        data.add("scores", GSON.toJsonTree(scores.rows()));
        data.add("footnotes", GSON.toJsonTree(scores.footnotes()));
        data.addProperty("settings", simulation.assumptions());
        data.addProperty("standingRows", Result.STANDING_ROWS);
        data.addProperty("rowsPerPoint", simulation.downsampled().rowsPerPoint());
        data.add("times", series(points, PlotPoint::time));
        List<String> labels = AxisLabels.of(simulation.nodes());
        JsonArray nodes = new JsonArray();
        for (String name : simulation.nodes()) {
            int index = nodes.size();
            JsonObject node = new JsonObject();
            node.addProperty("name", name);
            node.addProperty("label", labels.get(index));
            node.add("loads", series(points, point -> point.load(index)));
            nodes.add(node);
        }
        data.add("nodes", nodes);
        JsonArray runs = new JsonArray();
        for (PolicyReplay run : simulation.runs()) {
            runs.add(runData(run, runs.size(), points));
        }
        data.add("runs", runs);
        return data;
    }

    private static JsonObject runData(PolicyReplay run, int index, List<PlotPoint> points) throws IOException {
        JsonArray transfers = new JsonArray();
        run.transfers().forEach(MAX_TRANSFERS_LISTED, (transfer, time) -> transfers.add(JsonReport.of(transfer, time)));
        JsonObject json = new JsonObject();
        json.addProperty("policy", run.policy());
        json.addProperty("cost", run.result().cost());
        json.addProperty("transferCount", run.result().transfers());
        json.add("transfers", transfers);
        json.add("leaderLoads", series(points, point -> point.leaderLoad(index)));
        json.add("leaders", series(points, point -> point.leaders(index)));
        return json;
    }

    private static JsonArray series(List<PlotPoint> points, Function<PlotPoint, ?> value) {
        return GSON.toJsonTree(points.stream().map(value).toList()).getAsJsonArray();
    }

    private static String uplotDirectory() throws IOException {
        Properties webjar = new Properties();
        webjar.load(new StringReader(resource("/META-INF/maven/org.webjars.npm/uplot/pom.properties")));
        return "/META-INF/resources/webjars/uplot/" + webjar.getProperty("version") + "/";
    }

    private static String resource(String name) throws IOException {
        return Resources.toString(Resources.getResource(PlotPage.class, name), UTF_8);
    }
}
