/**
 * A node's figures, as Dropwizard metrics and as Prometheus text. They are read from the node's status when asked for,
 * so this package knows the status messages and nothing else of the node.
 */
@NullMarked
package io.evenkeel.internal.metrics;

import org.jspecify.annotations.NullMarked;
