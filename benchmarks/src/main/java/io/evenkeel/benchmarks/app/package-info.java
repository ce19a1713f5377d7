/** The programs that the benchmark runs in JVMs of their own. They take orders and report events, a line at a time. */
@NullMarked
package io.evenkeel.benchmarks.app;

import org.jspecify.annotations.NullMarked;
