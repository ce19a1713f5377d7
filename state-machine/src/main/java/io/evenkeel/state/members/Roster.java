package io.evenkeel.state.members;

import io.evenkeel.proto.internal.Witness;
import java.util.List;

/**
 * The members, each with its declared process: the witnesses that a renewal would name now.
 *
 * @param number changes whenever the list does, so that a renewal can name the list by it
 */
public record Roster(long number, List<Witness> witnesses) {}
