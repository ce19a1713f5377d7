package io.evenkeel.chaos.net;

import java.util.ArrayList;
import java.util.List;

/** The cuts in force. */
final class Cuts {
    private final List<Cut> cuts = new ArrayList<>();

    synchronized void add(List<Cut> added) {
        cuts.addAll(added);
    }

    synchronized void remove(List<Cut> healed) {
        healed.forEach(cuts::remove);
        notifyAll();
    }

    synchronized void clear() {
        cuts.clear();
        notifyAll();
    }

    synchronized boolean has(String from, String to, Cut.Manner manner) {
        return cuts.stream().anyMatch(cut -> cut.covers(from, to, manner));
    }

    synchronized void awaitNo(String from, String to, Cut.Manner manner) throws InterruptedException {
        while (has(from, to, manner)) {
            wait();
        }
    }
}
