package io.evenkeel.internal.load;

import io.evenkeel.LoadSource;
import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.config.NodeSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * What the operating system can tell. Making a source reads nothing, and all of a machine's sources are read from one
 * thread.
 */
interface Machine {
    static Machine current(NodeConfig config) {
        Optional<Double> cores = config.settings().find(NodeSettings.LOAD_CORES);
        if (System.getProperty("os.name", "").equals("Linux")) {
            return new LinuxMachine(Path.of("/"), cores, System::nanoTime);
        }
        return new OshiMachine(cores);
    }

    /** CPU use against this node's allowance. */
    LoadSource cpu();

    /** The CPU use of one process and its descendants, against the same allowance. */
    LoadSource processCpu(long pid);

    /** This node's allowance of CPU. */
    double cores() throws UnknownLoad;

    /** For how long a CPU quota has starved this process, in milliseconds; 0 on a system that has none. */
    LongSupplier starvation();

    /** The share of time stalled on memory or on I/O, whichever is larger; 0 on a system that does not count stalls. */
    LoadSource stalls();

    /** The share of memory in use, or of time stalled on it if that is larger. */
    LoadSource memory();

    /** The share of time spent waiting for I/O. */
    LoadSource io();

    /** Established TCP connections. */
    long connections() throws IOException;
}
