package io.evenkeel.client;

/** A running watch. */
public interface Watch extends AutoCloseable {
    /** Ends the watch. A call to the watcher that is already under way may still finish. */
    @Override
    void close();
}
