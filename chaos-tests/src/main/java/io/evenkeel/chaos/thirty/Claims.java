package io.evenkeel.chaos.thirty;

import io.evenkeel.proto.v1.LeaderInfo;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Keeps asking the last two leaders, and one other node in turn, whether they lead. A node names itself only while its
 * lease is valid, so a token below one already heard would show two leaders at once.
 */
final class Claims implements AutoCloseable {
    private final Daemons daemons;
    private final Thread thread = new Thread(this::poll, "claims");
    private final List<String> overlaps = new CopyOnWriteArrayList<>();
    private final AtomicLong heard = new AtomicLong();
    private volatile boolean closed;
    private LeaderInfo newest = LeaderInfo.getDefaultInstance();
    private String previous = "";

    Claims(Daemons daemons) {
        this.daemons = daemons;
        thread.setDaemon(true);
        thread.start();
    }

    private void poll() {
        for (int round = 0; !closed; round++) {
            List<String> ids = daemons.running();
            Stream.of(ids.get(round % ids.size()), newest.getLeader(), previous)
                    .filter(ids::contains)
                    .forEach(this::ask);
            LockSupport.parkNanos(20_000_000);
        }
    }

    private void ask(String id) {
        daemons.leaderKnownTo(id).filter(info -> info.getLeader().equals(id)).ifPresent(claim -> {
            heard.incrementAndGet();
            if (claim.getToken() > newest.getToken()) {
                previous = newest.getLeader();
                newest = claim;
            } else if (claim.getToken() < newest.getToken() || !id.equals(newest.getLeader())) {
                overlaps.add(id + " claimed token " + claim.getToken() + " after " + newest.getLeader()
                        + " had claimed " + newest.getToken());
            }
        });
    }

    long heard() {
        return heard.get();
    }

    List<String> overlaps() {
        return overlaps;
    }

    @Override
    public void close() {
        closed = true;
    }
}
