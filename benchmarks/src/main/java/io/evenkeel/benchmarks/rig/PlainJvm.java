package io.evenkeel.benchmarks.rig;

import io.evenkeel.chaos.process.Jvm;
import java.util.ArrayList;
import java.util.List;

/** Command lines for JVMs that pick their own collector and compilers, as most applications' do. */
public final class PlainJvm {
    private PlainJvm() {}

    public static List<String> command(List<String> flags, Class<?> main, List<String> arguments) {
        List<String> command = new ArrayList<>(Jvm.command(flags, main, arguments));
        command.subList(1, 1 + Jvm.FLAGS.size()).clear();
        return command;
    }
}
