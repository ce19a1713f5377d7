/** Small applications that embed a node, and the source of the snippets in the docs. They use the public API only. */
@NullMarked
package io.evenkeel.examples;

import org.jspecify.annotations.NullMarked;
