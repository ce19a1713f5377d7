/**
 * What every replica computes from the log. Depends on the protobuf messages and nothing else: no Ratis, thread, clock,
 * random number or I/O.
 */
@NullMarked
package io.evenkeel.state;

import org.jspecify.annotations.NullMarked;
