/** A node's own settings, declared once and checked together. Depends on the settings types and on addresses. */
@NullMarked
package io.evenkeel.internal.config;

import org.jspecify.annotations.NullMarked;
