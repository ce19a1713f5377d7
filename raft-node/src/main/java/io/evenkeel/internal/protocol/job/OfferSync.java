package io.evenkeel.internal.protocol.job;

import io.evenkeel.internal.protocol.RetryTimer;
import io.evenkeel.internal.protocol.Step;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.JobOffer;
import io.evenkeel.proto.internal.Offer;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Limits;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/** Brings this node's offers in the log into line with the jobs that its application has registered. */
final class OfferSync {
    private static final int MAX_BYTES = 7 * 1024;
    private static final int LARGE_BYTES = 1024;
    private static final int MAX_DOUBLINGS = 3;

    private final RetryTimer retry = new RetryTimer();
    /** The jobs for which the log may differ, or may yet come to differ through an offer in flight. */
    private final NavigableSet<String> inDoubt = new TreeSet<>();

    /** New names that found the cluster full. An offer with one of them would be refused whole. */
    private final NavigableSet<String> withoutRoom = new TreeSet<>();

    private long serial;
    private int repeats;
    private long patientUntilNanos;

    void changed(String job) {
        inDoubt.add(job);
        withoutRoom.remove(job);
    }

    Optional<String> warning() {
        if (withoutRoom.isEmpty()) {
            return Optional.empty();
        }
        String others = withoutRoom.size() == 1 ? "" : " and " + (withoutRoom.size() - 1) + " more";
        return Optional.of("cannot offer the job '" + withoutRoom.first() + "'" + others + ": " + Limits.TOO_MANY_JOBS);
    }

    /** Sends one part of the difference, and the next once the replica shows that. */
    void step(Step step, Map<String, LocalJob> local) {
        ClusterView.Member self = step.member(step.self.peer()).orElse(null);
        if (self == null) {
            return;
        }
        if (step.view.roomForJobs() > 0) {
            inDoubt.addAll(withoutRoom);
            withoutRoom.clear();
        }
        // Before the replica shows this process, the offer follows its declaration in the same entry.
        long logged = self.process() == step.self.process() ? self.offerSerial() : 0;
        if (logged == serial) {
            retry.reset();
            repeats = 0;
        } else if (!step.isPast(patientUntilNanos)) {
            step.wakeAt(patientUntilNanos);
            return;
        }
        if (logged > 0 && logged == serial) {

            while (!inDoubt.isEmpty() && isLogged(step, inDoubt.first(), wanted(local, inDoubt.first()))) {
                inDoubt.remove(inDoubt.first());
            }
            if (inDoubt.isEmpty()) {
                return;
            }
        }
        if (retry.fireIfDue(step, step.timing.extendNanos())) {
            if (logged == 0) {

                inDoubt.addAll(local.keySet());
            }
            Offer offer = difference(step, local)
                    .setNode(step.self.id())
                    .setProcess(step.self.process())
                    .setSerial(++serial)
                    .build();
            step.propose(Command.newBuilder().setOffer(offer));
            // Every repeat is applied in full, so large ones from many nodes would bury a log that is merely slow.
            long patienceNanos = step.timing.leaseNanos() << Math.min(repeats++, MAX_DOUBLINGS);
            patientUntilNanos = step.now + (offer.getSerializedSize() > LARGE_BYTES ? patienceNanos : 0);
        }
    }

    private Offer.Builder difference(Step step, Map<String, LocalJob> local) {
        Offer.Builder offer = Offer.newBuilder();
        int bytes = 0;
        int room = step.view.roomForJobs();
        for (String name : inDoubt) {
            Optional<JobOffer> wanted = wanted(local, name);
            if (wanted.isPresent() && !step.view.jobs().containsKey(name) && --room < 0) {
                withoutRoom.add(name);
            } else if (!isLogged(step, name, wanted)) {
                wanted.ifPresentOrElse(offer::addOffered, () -> offer.addWithdrawn(name));
                bytes += wanted.map(JobOffer::getSerializedSize).orElse(name.length()) + 2;
            }
            if (bytes >= MAX_BYTES) {
                break;
            }
        }
        withoutRoom.forEach(inDoubt::remove);
        return offer;
    }

    private static Optional<JobOffer> wanted(Map<String, LocalJob> local, String name) {
        return Optional.ofNullable(local.get(name)).flatMap(LocalJob::offer);
    }

    private static boolean isLogged(Step step, String name, Optional<JobOffer> wanted) {
        return Optional.ofNullable(step.view.jobs().get(name))
                .flatMap(job -> Jobs.candidate(job, step.self.id()))
                .map(logged -> wanted.filter(offer -> logged.getPriority() == offer.getPriority()
                                && logged.getUnavailable().equals(offer.getUnavailable()))
                        .isPresent())
                .orElse(wanted.isEmpty());
    }
}
