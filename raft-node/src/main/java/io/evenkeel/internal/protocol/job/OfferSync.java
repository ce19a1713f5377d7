package io.evenkeel.internal.protocol.job;

import io.evenkeel.internal.protocol.RetryTimer;
import io.evenkeel.internal.protocol.Step;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.JobOffer;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Offer;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.job.Jobs;
import java.util.Optional;
import java.util.SortedMap;

/** Brings this node's offers in the log into line with the jobs that its application has registered. */
final class OfferSync {
    private static final int MAX_BYTES = 8 * 1024;

    private final RetryTimer retry = new RetryTimer();
    private boolean inDoubt = true;
    private long serial;

    void changed() {
        inDoubt = true;
    }

    /** Sends one part of the difference, and the next once the replica shows that. */
    void step(Step step, SortedMap<String, LocalJob> local) {
        ClusterView.Member self = step.member(step.self.peer()).orElse(null);
        if (self == null) {
            return;
        }
        // Before the replica shows this process, the offer follows its declaration in the same entry.
        long logged = self.process() == step.self.process() ? self.offerSerial() : 0;
        if (!inDoubt && logged > 0) {
            return;
        }
        Offer.Builder offer = difference(step, local);
        inDoubt = logged == 0 || logged != serial || offer.getOfferedCount() + offer.getWithdrawnCount() > 0;
        if (!inDoubt || logged == serial) {
            retry.reset();
        }
        if (inDoubt && retry.fireIfDue(step, step.timing.extendNanos())) {
            step.propose(Command.newBuilder()
                    .setOffer(offer.setNode(step.self.id())
                            .setProcess(step.self.process())
                            .setSerial(++serial)));
        }
    }

    private static Offer.Builder difference(Step step, SortedMap<String, LocalJob> local) {
        Offer.Builder offer = Offer.newBuilder();
        int bytes = 0;
        for (JobState job : step.view.jobs().values()) {
            LocalJob own = local.get(job.getName());
            if (bytes < MAX_BYTES
                    && (own == null || own.offer().isEmpty())
                    && Jobs.candidate(job, step.self.id()).isPresent()) {
                offer.addWithdrawn(job.getName());
                bytes += job.getName().length() + 2;
            }
        }
        for (LocalJob job : local.values()) {
            JobOffer wanted = job.offer().orElse(null);
            if (bytes < MAX_BYTES && wanted != null && !isLogged(step, wanted)) {
                offer.addOffered(wanted);
                bytes += wanted.getSerializedSize() + 2;
            }
        }
        return offer;
    }

    private static boolean isLogged(Step step, JobOffer wanted) {
        return Optional.ofNullable(step.view.jobs().get(wanted.getJob()))
                .flatMap(job -> Jobs.candidate(job, step.self.id()))
                .filter(logged -> logged.getPriority() == wanted.getPriority()
                        && logged.getUnavailable().equals(wanted.getUnavailable()))
                .isPresent();
    }
}
