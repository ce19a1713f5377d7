/** Runs a node inside a Spring Boot 3.5 or 4 application. It uses only the node's public API. */
@NullMarked
package io.evenkeel.spring;

import org.jspecify.annotations.NullMarked;
