package io.evenkeel.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.net.URL;
import java.time.Duration;

/** Loads the classes that a node will soon need, while it only listens or waits for an election. It runs none of them. */
public final class Preloader {
    /** The build lists them in this entry of the jar. */
    public static final String LIST = "io/evenkeel/cli/serve/classes.txt";

    /** Nodes that were launched together on one machine need its cores until they all listen. */
    private static final Duration DELAY = Duration.ofMillis(500);

    private Preloader() {}

    static void start() {
        URL list = Preloader.class.getResource("/" + LIST);
        if (list != null) {
            Thread thread = new Thread(() -> load(list), "evenkeel-preload");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private static void load(URL list) {
        try {
            Thread.sleep(DELAY.toMillis());
            for (String name : Resources.readLines(list, UTF_8)) {
                Class.forName(name, false, Preloader.class.getClassLoader());
            }
        } catch (IOException | ClassNotFoundException | InterruptedException e) {
            // The rest are loaded when they are first used.
        }
    }
}
