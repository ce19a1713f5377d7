package io.evenkeel.chaos.history;

/**
 * One thing that happened. {@link Kind} says what the last three components mean.
 *
 * @param nanos {@link System#nanoTime()}, which on Linux and macOS is one clock for every process
 * @param source a node's id, or {@link #HARNESS}
 */
public record Event(long nanos, String source, Kind kind, long token, long number, String text) {
    public static final String HARNESS = "-";

    public Event {
        text = text.replace('\n', ' ').replace('\r', ' ');
    }

    public static Event now(String source, Kind kind, long token, long number, String text) {
        return new Event(System.nanoTime(), source, kind, token, number, text);
    }

    public static Event parse(String line) {
        String[] fields = line.split(" ", 6);
        return new Event(
                Long.parseLong(fields[0]),
                fields[1],
                Kind.valueOf(fields[2]),
                Long.parseLong(fields[3]),
                Long.parseLong(fields[4]),
                fields[5]);
    }

    public String line() {
        return nanos + " " + source + " " + kind + " " + token + " " + number + " " + text;
    }

    public boolean is(Kind wanted) {
        return kind == wanted;
    }

    public boolean is(Kind wanted, String from) {
        return kind == wanted && source.equals(from);
    }
}
