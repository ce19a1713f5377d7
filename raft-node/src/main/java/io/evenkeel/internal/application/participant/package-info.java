/** A program beside the node as its application, over the {@code Participate} stream. Depends on {@code application}. */
@NullMarked
package io.evenkeel.internal.application.participant;

import org.jspecify.annotations.NullMarked;
