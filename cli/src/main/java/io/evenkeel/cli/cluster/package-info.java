/**
 * The commands that read and change a running cluster over gRPC. They start no node.
 */
@NullMarked
package io.evenkeel.cli.cluster;

import org.jspecify.annotations.NullMarked;
