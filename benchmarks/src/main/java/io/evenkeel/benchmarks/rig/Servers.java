package io.evenkeel.benchmarks.rig;

import io.evenkeel.chaos.process.Child;
import java.util.List;

/** A cluster of server processes that have been launched. */
public interface Servers extends AutoCloseable {
    List<Child> processes();

    /** Returns as soon as a client can see that there is a leader. */
    void awaitLeader() throws Exception;

    @Override
    default void close() {
        processes().forEach(Child::close);
    }
}
