/** How a setting is declared, parsed and checked. Depends on the JDK alone. */
@NullMarked
package io.evenkeel.state.settings;

import org.jspecify.annotations.NullMarked;
