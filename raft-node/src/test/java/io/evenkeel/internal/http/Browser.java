package io.evenkeel.internal.http;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.awaitility.Awaitility.await;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.evenkeel.internal.metrics.Programs;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** One tab of a headless Chromium that can reach only loopback, driven over the DevTools protocol. */
final class Browser implements AutoCloseable {
    /** Uncaught exceptions, failed loads and breaches of the content security policy. */
    final List<String> errors = new CopyOnWriteArrayList<>();

    private final Map<Integer, CompletableFuture<JsonObject>> calls = new ConcurrentHashMap<>();
    private final Process chromium;
    private final WebSocket devTools;
    private String tab;
    private JsonElement cover;
    private int lastCall;

    Browser(Path profile) throws IOException {
        chromium = launch(profile);
        try {
            Path announcement = profile.resolve("DevToolsActivePort");
            await().atMost(60, SECONDS)
                    .until(() -> Files.exists(announcement)
                            && Files.readAllLines(announcement).size() == 2);
            URI address = URI.create("ws://127.0.0.1:" + String.join("", Files.readAllLines(announcement)));
            devTools = HttpClient.newHttpClient()
                    .newWebSocketBuilder()
                    .buildAsync(address, new Inbox())
                    .join();
            JsonObject target = call("Target.createTarget", Map.of("url", "about:blank"));
            tab = call("Target.attachToTarget", Map.of("targetId", target.get("targetId"), "flatten", true))
                    .get("sessionId")
                    .getAsString();
            call("Runtime.enable", Map.of());
            call("Log.enable", Map.of());
        } catch (IOException | RuntimeException e) {
            kill();
            throw e;
        }
    }

    private static Process launch(Path profile) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Programs.findOrSkip("chromium", "chromium-browser", "google-chrome")
                        .toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--hide-scrollbars",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--remote-debugging-port=0",
                "--user-data-dir=" + profile));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(profile.resolve("chromium.log").toFile())
                .start();
    }

    void open(String url) {
        call("Page.navigate", Map.of("url", url));
    }

    void screen(int width, int height, String colourScheme) {
        call(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
        Map<String, String> scheme = Map.of("name", "prefers-color-scheme", "value", colourScheme);
        call("Emulation.setEmulatedMedia", Map.of("features", List.of(scheme)));
    }

    /** Puts another tab in front of this one. */
    void hide() {
        cover = call("Target.createTarget", Map.of("url", "about:blank")).get("targetId");
    }

    void reveal() {
        call("Target.closeTarget", Map.of("targetId", cover));
        call("Page.bringToFront", Map.of());
    }

    void pointAt(String selector) {
        JsonObject box = evaluate("document.querySelector('" + selector + "').getBoundingClientRect().toJSON()")
                .getAsJsonObject();
        double x = box.get("right").getAsDouble() - 10;
        double y = box.get("bottom").getAsDouble() - 10;
        call("Input.dispatchMouseEvent", Map.of("type", "mouseMoved", "x", x, "y", y));
    }

    JsonElement evaluate(String script) {
        JsonObject answer =
                call("Runtime.evaluate", Map.of("expression", script, "returnByValue", true, "awaitPromise", true));
        if (answer.has("exceptionDetails")) {
            throw new AssertionError(script + " threw " + answer.get("exceptionDetails"));
        }
        return answer.getAsJsonObject("result").get("value");
    }

    /** The text that a user can see in everything the selector matches. */
    List<String> texts(String selector) {
        String script = "[...document.querySelectorAll('" + selector + "')]"
                + ".filter(each => each.checkVisibility()).map(each => each.innerText)";
        return evaluate(script).getAsJsonArray().asList().stream()
                .map(JsonElement::getAsString)
                .toList();
    }

    void photograph(Path file) throws IOException {
        JsonElement whole = evaluate("({x: 0, y: 0, scale: 1, width: innerWidth, height: document.body.scrollHeight})");
        JsonObject picture = call("Page.captureScreenshot", Map.of("clip", whole, "captureBeyondViewport", true));
        Files.createDirectories(file.getParent());
        Files.write(file, Base64.getDecoder().decode(picture.get("data").getAsString()));
    }

    @Override
    public void close() {
        // Asked first, so that it takes its files out of the temporary directory. It may go without answering.
        calls.put(0, new CompletableFuture<>());
        devTools.sendText("{\"id\":0,\"method\":\"Browser.close\"}", true)
                .thenCompose(sent -> chromium.onExit())
                .completeOnTimeout(chromium, 10, SECONDS)
                .exceptionally(failure -> chromium)
                .join();
        kill();
    }

    private void kill() {
        List<ProcessHandle> children = chromium.descendants().toList();
        chromium.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
    }

    private JsonObject call(String method, Map<String, ?> parameters) {
        CompletableFuture<JsonObject> answer = new CompletableFuture<>();
        calls.put(++lastCall, answer);
        JsonObject message = new Gson()
                .toJsonTree(Map.of("id", lastCall, "method", method, "params", parameters))
                .getAsJsonObject();
        if (tab != null) {
            message.addProperty("sessionId", tab);
        }
        devTools.sendText(message.toString(), true).join();
        JsonObject reply = answer.orTimeout(60, SECONDS).join();
        if (reply.has("error")) {
            throw new IllegalStateException(method + " failed: " + reply.get("error"));
        }
        return reply.getAsJsonObject("result");
    }

    private final class Inbox implements WebSocket.Listener {
        private final StringBuilder pieces = new StringBuilder();

        @Override
        public CompletionStage<?> onText(WebSocket socket, CharSequence piece, boolean last) {
            pieces.append(piece);
            if (last) {
                receive(JsonParser.parseString(pieces.toString()).getAsJsonObject());
                pieces.setLength(0);
            }
            return WebSocket.Listener.super.onText(socket, piece, last);
        }

        private void receive(JsonObject message) {
            if (message.has("id")) {
                calls.remove(message.get("id").getAsInt()).complete(message);
            } else if (message.get("method").getAsString().matches("Runtime.exceptionThrown|Log.entryAdded")) {
                errors.add(message.get("params").toString());
            }
        }
    }
}
