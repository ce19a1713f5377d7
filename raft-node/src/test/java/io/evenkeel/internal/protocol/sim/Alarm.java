package io.evenkeel.internal.protocol.sim;

/** One action that is due at the earliest time asked for since it last ran. */
final class Alarm {
    private final Agenda agenda;
    private final Runnable action;
    private final Runnable ring = this::ring;
    private long dueNanos = Long.MAX_VALUE;

    Alarm(Agenda agenda, Runnable action) {
        this.agenda = agenda;
        this.action = action;
    }

    void noLaterThan(long nanos) {
        if (nanos < dueNanos) {
            dueNanos = Math.max(nanos, agenda.now());
            agenda.at(dueNanos, ring);
        }
    }

    private void ring() {
        if (dueNanos == agenda.now()) {
            dueNanos = Long.MAX_VALUE;
            action.run();
        }
    }
}
