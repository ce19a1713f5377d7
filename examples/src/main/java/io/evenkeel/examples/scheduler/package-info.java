/** A scheduler that runs on one node at a time, and a database that refuses a stale leader. Plain JDBC. */
@NullMarked
package io.evenkeel.examples.scheduler;

import org.jspecify.annotations.NullMarked;
