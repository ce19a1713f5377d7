package io.evenkeel.cli.run;

import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import io.evenkeel.cli.watchdog.ProcessTable;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The first process of a container inherits every orphan, and a dead one keeps its pid until that process waits for it.
 * Java waits only for the children that it has started, so this asks the C library.
 */
final class OrphanReaper {
    private static final Logger LOG = LoggerFactory.getLogger(OrphanReaper.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final int WNOHANG = 1;

    private OrphanReaper() {}

    static void startIfFirstProcess() {
        if (ProcessHandle.current().pid() == 1) {
            Thread thread = new Thread(OrphanReaper::reap, "evenkeel-reaper");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private static void reap() {
        try {
            Function waitpid =
                    NativeLibrary.getInstance(Platform.C_LIBRARY_NAME).getFunction("waitpid");
            while (true) {
                Thread.sleep(INTERVAL.toMillis());
                for (long pid : ProcessTable.deadChildrenOfOtherSessions()) {
                    waitpid.invokeInt(new Object[] {(int) pid, null, WNOHANG});
                }
            }
        } catch (LinkageError e) {
            LOG.warn("cannot reap orphans as process 1; give the container an init: {}", e.toString());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
