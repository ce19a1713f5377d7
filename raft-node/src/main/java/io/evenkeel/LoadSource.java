package io.evenkeel;

/** Says how busy this node is. Asked once a cycle, on a thread of its own. */
@FunctionalInterface
public interface LoadSource {
    /** From 0 (idle) to 100 (no room). NaN, a value out of range, an exception or a slow answer is a missing sample. */
    double load() throws Exception;
}
