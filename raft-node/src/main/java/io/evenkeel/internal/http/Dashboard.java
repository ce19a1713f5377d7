package io.evenkeel.internal.http;

import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;

/** The dashboard's files. A request picks one from a fixed list; its path never names a resource. */
public final class Dashboard {
    /** The chart library, as a resource. The simulator's page uses it too. */
    public static final String UPLOT = "META-INF/resources/webjars/uplot/1.6.30/dist/";

    private static final String OWN = "io/evenkeel/internal/http/dashboard-files/";
    private static final String SCRIPT = "text/javascript; charset=utf-8";
    private static final String STYLE = "text/css; charset=utf-8";

    private record File(String resource, String contentType) {}

    private static final Map<String, File> FILES = Map.ofEntries(
            Map.entry("/", new File(OWN + "index.html", "text/html; charset=utf-8")),
            own("icon.svg", "image/svg+xml"),
            own("page.css", STYLE),
            own("page.js", SCRIPT),
            own("chart.js", SCRIPT),
            own("verdict.js", SCRIPT),
            own("members.js", SCRIPT),
            own("jobs.js", SCRIPT),
            own("history.js", SCRIPT),
            own("text.js", SCRIPT),
            Map.entry("/assets/uplot.js", new File(UPLOT + "uPlot.iife.min.js", SCRIPT)),
            Map.entry("/assets/uplot.css", new File(UPLOT + "uPlot.min.css", STYLE)));

    private Dashboard() {}

    static Optional<FullHttpResponse> file(String path) {
        return Optional.ofNullable(FILES.get(path))
                .map(file -> Responses.of(HttpResponseStatus.OK, file.contentType(), read(file.resource())));
    }

    private static Map.Entry<String, File> own(String name, String contentType) {
        return Map.entry("/assets/" + name, new File(OWN + name, contentType));
    }

    private static byte[] read(String resource) {
        // Through the class loader, since on the module path uPlot is in another module.
        try (InputStream in = Dashboard.class.getClassLoader().getResourceAsStream(resource)) {
            if (in == null) {
                throw new IllegalStateException(resource + " is not on the class path");
            }
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
