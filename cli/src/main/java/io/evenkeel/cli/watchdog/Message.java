package io.evenkeel.cli.watchdog;

/** One line between a node and its watchdog. The token names the turn that it is about. */
public record Message(Kind kind, long token, String detail) {
    public enum Kind {
        // From the node.
        START,
        /** Answers an ASK, with the nanoseconds of the lease that remain. */
        REMAINING,
        DRAIN,
        KILL,

        // From the watchdog.
        READY,
        ASK,
        /** With the pid, which also names the process group. */
        STARTED,
        /** With the reason. In place of READY, it says why the watchdog cannot work. */
        FAILED,
        /** With the exit code of the command's first process. */
        EXITED,
        /** The deadline came before an answer that moved it. */
        LAPSED,
        /** No process of the turn is left. */
        GONE,
        /** The guard shell was dead or stopped, and another has been started. */
        SHELL_REPLACED,

        /** The other side has gone. Never sent. */
        CLOSED
    }

    public static Message of(Kind kind, long token) {
        return new Message(kind, token, "");
    }

    public static Message of(Kind kind, long token, long number) {
        return new Message(kind, token, Long.toString(number));
    }

    public long number() {
        return Long.parseLong(detail);
    }

    static Message parse(String line) {
        String[] words = line.split(" ", 3);
        return new Message(Kind.valueOf(words[0]), Long.parseLong(words[1]), words[2]);
    }

    String format() {
        return String.join(
                " ",
                kind.name(),
                Long.toString(token),
                detail.replace('\n', ' ').replace('\r', ' '));
    }
}
