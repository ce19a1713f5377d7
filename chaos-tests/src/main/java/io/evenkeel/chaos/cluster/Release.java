package io.evenkeel.chaos.cluster;

import io.evenkeel.cli.startup.ClassArchive;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;

/** The code that a node runs, and the settings that are deployed with it. */
public record Release(String classPath, List<String> jvmFlags, Map<String, String> settings) {
    public static final Release THIS = new Release(System.getProperty("java.class.path"), List.of(), Map.of());

    /**
     * This release with a class-data archive, as the launcher runs it. Without one, the outage after a restart is mostly
     * the time that the JVMs take to load their classes.
     */
    public static Release archivedIn(Path directory) throws IOException, InterruptedException {
        Files.createDirectories(directory);
        List<String> jars = new ArrayList<>();
        for (String entry : THIS.classPath.split(File.pathSeparator, -1)) {
            // A JVM archives no class from a directory.
            jars.add(Files.isDirectory(Path.of(entry)) ? pack(entry, directory.resolve(jars.size() + ".jar")) : entry);
        }
        String classPath = String.join(File.pathSeparator, jars);
        String archive = directory.resolve("classes.jsa").toString();
        ClassArchive.main(new String[] {classPath, archive});
        return new Release(classPath, List.of("-XX:SharedArchiveFile=" + archive), Map.of());
    }

    private static String pack(String classes, Path jar) throws IOException {
        ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
        if (tool.run(System.out, System.err, "-c0f", jar.toString(), "-C", classes, ".") != 0) {
            throw new IOException("cannot pack " + classes);
        }
        return jar.toString();
    }
}
