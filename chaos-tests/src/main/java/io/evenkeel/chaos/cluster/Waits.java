package io.evenkeel.chaos.cluster;

import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Journal;
import io.evenkeel.chaos.history.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/** Waits for what must happen in the end. How long it took is for the checker to judge, so the patience is generous. */
public final class Waits {
    public static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Journal journal;
    private final SortedSet<String> members;
    private final List<String> namedJobs;
    private final Duration lease;

    Waits(Journal journal, SortedSet<String> members, List<String> namedJobs, Duration lease) {
        this.namedJobs = namedJobs;
        this.journal = journal;
        this.members = members;
        this.lease = lease;
    }

    public Event event(String what, long afterNanos, Predicate<Event> wanted) throws InterruptedException {
        return journal.await(afterNanos, wanted, PATIENCE).orElseThrow(() -> giveUp(what));
    }

    /** The first write by another node, with a larger token than that write's. */
    public Event successorTo(Event write) throws InterruptedException {
        return event(
                "a successor to " + write.source(),
                write.nanos(),
                event -> event.is(Kind.ACCEPTED)
                        && event.token() > write.token()
                        && !event.source().equals(write.source()));
    }

    /**
     * Waits until nothing that has happened so far can still unseat the leader: it has extended its lease and written
     * since, and every member has since been healthy, and agrees on the leader and the members. Every named job has
     * written too.
     *
     * @return the leader's latest write
     */
    public Event calm() throws InterruptedException {
        long since = System.nanoTime();
        return journal.await(() -> calmWrite(since), PATIENCE)
                .orElseThrow(() -> giveUp("all members to be healthy under one leader, and every job to write"));
    }

    private Optional<Event> calmWrite(long since) {
        return latest(since, event -> event.is(Kind.ACCEPTED))
                .filter(write -> latest(since, event -> event.is(Kind.VALID) && event.token() == write.token())
                        .filter(valid -> valid.number() - since >= lease.toNanos() && isExtended(valid, since))
                        .isPresent())
                .filter(write -> members.stream().allMatch(id -> follows(id, write.token(), since)))
                .filter(write -> members.stream().allMatch(this::knowsTheMembers))
                .filter(write -> namedJobs.stream().allMatch(job -> journal.hasWrittenSince(job, since)));
    }

    /** With grace, an extension from before that time can also reach a whole lease past it. */
    private boolean isExtended(Event valid, long since) {
        return journal.last(event -> event.is(Kind.VALID) && event.nanos() <= since)
                .filter(earlier ->
                        earlier.token() == valid.token() && valid.number() - earlier.number() < lease.toNanos() / 8)
                .isEmpty();
    }

    private boolean follows(String id, long token, long since) {
        return latest(since, event -> event.is(Kind.HEALTH, id))
                .filter(health -> health.token() == token)
                .isPresent();
    }

    private boolean knowsTheMembers(String id) {
        return journal.last(event -> event.is(Kind.MEMBERS, id))
                .filter(known -> known.text().equals(String.join(",", members)))
                .isPresent();
    }

    private Optional<Event> latest(long since, Predicate<Event> wanted) {
        return journal.last(wanted).filter(event -> event.nanos() > since);
    }

    void completion(String what, CompletableFuture<?> future) throws InterruptedException {
        try {
            future.get(PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw giveUp(what);
        }
    }

    public Stuck giveUp(String what) {
        journal.add(Kind.STUCK, 0, what);
        return new Stuck("waited in vain for " + what);
    }
}
