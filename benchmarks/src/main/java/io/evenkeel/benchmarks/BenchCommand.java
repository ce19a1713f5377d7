package io.evenkeel.benchmarks;

import io.evenkeel.benchmarks.report.Report;
import io.evenkeel.benchmarks.rig.Lab;
import io.evenkeel.benchmarks.section.Plan;
import io.evenkeel.benchmarks.section.Section;
import io.evenkeel.cli.terminal.Logging;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the chosen sections and prints each as it ends. */
@Command(
        name = "benchmarks/run",
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        description =
                "Measures Evenkeel beside etcd and Curator, and prints Markdown. Exits with 1 if a measurement broke, but not for a missed target.")
public final class BenchCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "SECTION",
            showDefaultValue = CommandLine.Help.Visibility.NEVER,
            description =
                    "Any of ${COMPLETION-CANDIDATES}. With none, all but gc and quiet, which take ten minutes each.")
    private List<Topic> named = new ArrayList<>();

    @Option(names = "--keep-logs", description = "Keeps each section's files, as is done when it breaks.")
    private boolean keepLogs;

    @Mixin
    private Plan plan = new Plan();

    private record Sitting(Topic topic, Section section, Lab lab, FutureTask<Boolean> warmUp) {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new BenchCommand()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        Logging.configure(false);
        Lab lab = new Lab("heading");
        System.out.println(Heading.of(lab));
        lab.discard();

        List<Sitting> sittings = new ArrayList<>();
        for (Topic topic : named.isEmpty() ? Topic.USUAL : EnumSet.copyOf(named)) {
            sittings.add(prepare(topic));
        }
        // Children end with this JVM whatever happens, but control groups would stay.
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> sittings.forEach(each -> each.lab().close())));
        boolean failed = false;
        for (Sitting sitting : sittings) {
            if (sitting.topic().bearsCompany()) {
                sittings.forEach(each -> each.warmUp().run());
            }
            failed |= !run(sitting);
        }
        return failed ? 1 : 0;
    }

    private Sitting prepare(Topic topic) throws IOException {
        Section section = topic.section.apply(plan);
        Lab lab = new Lab(topic.toString());
        return new Sitting(topic, section, lab, new FutureTask<>(() -> section.warmUp(lab), true));
    }

    private boolean run(Sitting sitting) {
        long began = System.nanoTime();
        Report report = new Report();
        report.attempt(sitting.topic().title, () -> {
            sitting.warmUp().run();
            sitting.warmUp().get();
            sitting.section().run(sitting.lab(), report);
            return report;
        });
        if (report.needsLogs() || keepLogs) {
            sitting.lab().close();
            report.note("The logs are in " + sitting.lab().directory() + ".");
        } else {
            report.attempt("Deleting the logs", () -> {
                sitting.lab().discard();
                return report;
            });
        }
        long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began);
        System.out.printf(
                "## %s (`%s`, %d s)%n%n%s", sitting.topic().title, sitting.topic(), seconds, report.markdown());
        return !report.failed();
    }
}
