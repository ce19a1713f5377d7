/**
 * The policies: each sees a cycle's samples and returns a verdict, and never acts. Depends on the settings and the
 * protobuf messages.
 */
@NullMarked
package io.evenkeel.state.policy;

import org.jspecify.annotations.NullMarked;
