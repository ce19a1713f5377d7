/** A real cluster inside one JVM, for the tests of applications that embed or watch Evenkeel. */
@NullMarked
package io.evenkeel.testing;

import org.jspecify.annotations.NullMarked;
