/** A Spring Boot service whose nightly report runs on one instance, and is fenced in its database. */
@NullMarked
package io.evenkeel.examples.spring;

import org.jspecify.annotations.NullMarked;
