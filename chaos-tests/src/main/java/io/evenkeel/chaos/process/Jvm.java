package io.evenkeel.chaos.process;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Command lines for JVMs with this one's class path. */
public final class Jvm {
    /** Those that the {@code evenkeel} launcher gives a node, so that what is tested is what users run. */
    public static final List<String> FLAGS = List.of(
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-XX:CICompilerCount=1",
            "-XX:C1MaxInlineSize=10",
            "-Xms12m",
            "-Xmn2m",
            "-XX:MinHeapFreeRatio=10");

    private Jvm() {}

    /** The given flags come after {@link #FLAGS}. */
    public static List<String> command(List<String> flags, Class<?> main, List<String> arguments) {
        return command(flags, System.getProperty("java.class.path"), main, arguments);
    }

    public static List<String> command(List<String> flags, String classPath, Class<?> main, List<String> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(FLAGS);
        command.addAll(flags);
        command.addAll(List.of("-cp", classPath, main.getName()));
        command.addAll(arguments);
        return command;
    }
}
