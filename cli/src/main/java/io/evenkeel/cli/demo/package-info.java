/**
 * A narrated cluster of real processes on loopback, which cleans up after itself however it ends.
 */
@NullMarked
package io.evenkeel.cli.demo;

import org.jspecify.annotations.NullMarked;
