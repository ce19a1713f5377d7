/** Makes a child's disk or its standard error misbehave, without root. Depends on Linux and a C compiler. */
@NullMarked
package io.evenkeel.chaos.disk;

import org.jspecify.annotations.NullMarked;
