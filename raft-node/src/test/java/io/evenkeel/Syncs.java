package io.evenkeel;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Watches which files and directories this JVM syncs, through the JDK's flight recorder. */
public final class Syncs {
    public interface Work {
        void run() throws Exception;
    }

    private Syncs() {}

    /** What was synced under that directory while the work ran, in order, and relative to it. */
    public static List<String> during(Path directory, Work work) throws Exception {
        Path root = directory.toRealPath();
        Path events = Files.createTempFile("syncs", ".jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withoutThreshold().withoutStackTrace();
            recording.start();
            work.run();
            recording.stop();
            recording.dump(events);
            return RecordingFile.readAllEvents(events).stream()
                    .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                    .map(event -> Path.of(String.valueOf(event.getString("path"))))
                    .filter(path -> path.startsWith(root))
                    .map(path -> root.relativize(path).toString().replaceAll("\\w{8}(-\\w{4}){3}-\\w{12}", "ID"))
                    .toList();
        } finally {
            Files.delete(events);
        }
    }
}
