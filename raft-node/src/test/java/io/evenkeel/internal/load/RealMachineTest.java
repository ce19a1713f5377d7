package io.evenkeel.internal.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.LoadSource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.DoublePredicate;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** OSHI also runs on Linux, so both ways of measuring are tried on real processes here. */
@EnabledOnOs(OS.LINUX)
class RealMachineTest {
    /** Small, so that a loop fills it however crowded this machine is. */
    private static final Optional<Double> CORES = Optional.of(0.05);

    static List<Machine> machines() {
        return List.of(new LinuxMachine(Path.of("/"), CORES, System::nanoTime), new OshiMachine(CORES));
    }

    @ParameterizedTest
    @MethodSource("machines")
    void aBusyChildCountsForItsIdleParentUntilItEnds(Machine machine) throws IOException {
        Process parent = new ProcessBuilder("sh", "-c", "(while :; do :; done); read -r line").start();
        try {
            LoadSource family = machine.processCpu(parent.pid());
            awaitLoad(family, load -> load == 100);
            awaitLoad(machine.cpu(), load -> load == 100);
            parent.children().forEach(ProcessHandle::destroyForcibly);
            awaitLoad(family, load -> load == 0);
        } finally {
            parent.children().forEach(ProcessHandle::destroyForcibly);
            parent.destroyForcibly();
        }
    }

    @ParameterizedTest
    @MethodSource("machines")
    void someMemoryIsInUse(Machine machine) throws IOException {
        awaitLoad(machine.memory(), load -> load > 0 && load <= 100);
        assertThat(machine.connections()).isNotNegative();
    }

    private static void awaitLoad(LoadSource source, DoublePredicate wanted) {
        await().atMost(Duration.ofSeconds(30))
                .ignoreException(UnknownLoad.class)
                .until(source::load, wanted::test);
    }
}
