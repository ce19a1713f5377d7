/**
 * The API for embedding a node. Start at {@link io.evenkeel.Evenkeel#builder()}. No Ratis or protobuf type shows here,
 * and nothing under {@code io.evenkeel.internal} is API.
 */
@NullMarked
package io.evenkeel;

import org.jspecify.annotations.NullMarked;
