package io.evenkeel.state.replay;

/**
 * One change of leader in a replay.
 *
 * @param row the row on which it was decided, from 0; it takes effect on the next
 * @param from a column's name
 * @param to a column's name
 */
public record Transfer(long row, String job, String from, String to, String reason, String explanation) {}
