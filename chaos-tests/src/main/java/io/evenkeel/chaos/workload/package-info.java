/** The application under test: a node in its own JVM, its job, and the store that the job writes to. */
@NullMarked
package io.evenkeel.chaos.workload;

import org.jspecify.annotations.NullMarked;
