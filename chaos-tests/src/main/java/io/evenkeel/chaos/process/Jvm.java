package io.evenkeel.chaos.process;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Command lines for JVMs with this one's class path. */
public final class Jvm {
    /** Those that the {@code evenkeel} launcher gives a node, so that what is tested is what users run. */
    public static final List<String> FLAGS = List.of(
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-XX:CICompilerCount=1",
            "-XX:C1MaxInlineSize=20",
            "-Xms16m",
            "-Xmn2m",
            "-XX:StringTableSize=16384");

    private static final String CLASS_PATH = System.getProperty("java.class.path");

    private Jvm() {}

    /** The given flags come after {@link #FLAGS}. */
    public static List<String> command(List<String> flags, Class<?> main, List<String> arguments) {
        return command(flags, CLASS_PATH, main, arguments);
    }

    public static List<String> command(List<String> flags, String classPath, Class<?> main, List<String> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(FLAGS);
        command.addAll(flags);
        command.addAll(classPath.equals(CLASS_PATH) ? ownClasses() : List.of("-cp", classPath));
        command.add(main.getName());
        command.addAll(arguments);
        return command;
    }

    /**
     * If this build has packed the command, its jar goes first, with the class-data archive that halves the work of a
     * start. A build that stops at the classes may find stale ones there, and does without.
     */
    private static List<String> ownClasses() {
        return Stream.of(CLASS_PATH.split(File.pathSeparator))
                .map(Path::of)
                .filter(entry -> String.valueOf(entry.getFileName()).matches("evenkeel-cli-.*\\.jar"))
                .map(jar -> jar.resolveSibling("evenkeel.jsa"))
                .filter(Files::exists)
                .map(archive -> List.of(
                        "-XX:SharedArchiveFile=" + archive,
                        "-cp",
                        archive.resolveSibling("evenkeel.jar") + File.pathSeparator + CLASS_PATH))
                .findFirst()
                .orElse(List.of("-cp", CLASS_PATH));
    }
}
