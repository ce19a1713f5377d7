/** The public gRPC services. They read the local view, and change the cluster through the log. */
@NullMarked
package io.evenkeel.internal.api;

import org.jspecify.annotations.NullMarked;
