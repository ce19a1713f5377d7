/** The scheduler inside Spring Boot: the node as a bean, with a health indicator. */
@NullMarked
package io.evenkeel.examples.spring;

import org.jspecify.annotations.NullMarked;
