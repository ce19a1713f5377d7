/** The same work under Curator or ShedLock and under Evenkeel, side by side. */
@NullMarked
package io.evenkeel.examples.migration;

import org.jspecify.annotations.NullMarked;
