package io.evenkeel.cli.trace;

/**
 * One cycle of a trace. NaN stands for an empty cell.
 *
 * @param loads in the order of the columns
 */
@SuppressWarnings("ArrayRecordComponent") // There may be millions of rows, and none is kept or compared.
public record TraceRow(RowTime time, double[] loads, double leaderCost) {}
