package io.evenkeel.internal.load;

import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;

/** Linux's pressure stall information: how long at least one task has had to wait for a resource. */
final class Pressure {
    private Pressure() {}

    /** The share of time stalled since the last round; empty if the kernel does not keep this figure. */
    static OptionalDouble share(Path file, Rates rates, long nowNanos) throws UnknownLoad {
        KernelFile pressure;
        try {
            pressure = KernelFile.find(file).orElse(null);
        } catch (UnknownLoad switchedOff) {
            // Kernels that are built with it but booted without it have the file and refuse to read it.
            return OptionalDouble.empty();
        }
        if (pressure == null) {
            return OptionalDouble.empty();
        }
        List<String> some = pressure.after("some ");
        double seconds = pressure.number(some, some.indexOf("total") + 1) / 1e6;
        return OptionalDouble.of(rates.of(file.toString(), seconds, nowNanos));
    }
}
