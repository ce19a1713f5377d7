/** Statistics, tables and the plot. Knows nothing of what was measured. */
@NullMarked
package io.evenkeel.benchmarks.report;

import org.jspecify.annotations.NullMarked;
