package io.evenkeel.chaos.history;

import io.evenkeel.state.job.Jobs;

/**
 * One thing that happened. {@link Kind} says what the last three components mean.
 *
 * @param nanos {@link System#nanoTime()}, which on Linux and macOS is one clock for every process
 * @param source a node's id, or {@link #HARNESS}
 * @param job the default one, unless the event is about a named job
 */
public record Event(long nanos, String source, String job, Kind kind, long token, long number, String text) {
    public static final String HARNESS = "-";

    public Event {
        text = text.replace('\n', ' ').replace('\r', ' ');
    }

    public static Event now(String source, Kind kind, long token, long number, String text) {
        return new Event(System.nanoTime(), source, Jobs.DEFAULT, kind, token, number, text);
    }

    public static Event parse(String line) {
        String[] fields = line.split(" ", 6);
        String[] origin = fields[1].split("/", 2);
        return new Event(
                Long.parseLong(fields[0]),
                origin[0],
                origin.length == 1 ? Jobs.DEFAULT : origin[1],
                Kind.valueOf(fields[2]),
                Long.parseLong(fields[3]),
                Long.parseLong(fields[4]),
                fields[5]);
    }

    public String line() {
        String origin = isOfDefaultJob() ? source : source + "/" + job;
        return nanos + " " + origin + " " + kind + " " + token + " " + number + " " + text;
    }

    public boolean isOfDefaultJob() {
        return job.equals(Jobs.DEFAULT);
    }

    public boolean is(Kind wanted) {
        return kind == wanted;
    }

    public boolean is(Kind wanted, String from) {
        return kind == wanted && source.equals(from);
    }
}
