/**
 * The read-only HTTP port: probes, status, metrics and the dashboard. It runs on one thread of its own, and knows the
 * node only through its status, its history and its metrics.
 */
@NullMarked
package io.evenkeel.internal.http;

import org.jspecify.annotations.NullMarked;
