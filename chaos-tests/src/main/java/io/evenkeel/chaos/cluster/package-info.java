/** A cluster of real processes on that network, and the evidence that it leaves. Chooses no faults. */
@NullMarked
package io.evenkeel.chaos.cluster;

import org.jspecify.annotations.NullMarked;
