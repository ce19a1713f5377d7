/** The tables of jobs, tokens and past moves. They decide nothing. */
@NullMarked
package io.evenkeel.state.job;

import org.jspecify.annotations.NullMarked;
