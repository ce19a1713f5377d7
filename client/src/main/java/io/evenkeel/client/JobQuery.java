package io.evenkeel.client;

import io.evenkeel.client.internal.JobNames;
import io.evenkeel.proto.v1.LeaderInfo;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** A job that a client asks about, and its newest token from any endpoint. An answer below that comes from a laggard. */
final class JobQuery {
    private final String name;
    private final AtomicLong newestToken = new AtomicLong();

    JobQuery(String job) {
        this.name = job.equals(JobNames.DEFAULT) ? "" : job;
    }

    /** As a request names it: empty for the default job, which every release knows. */
    String name() {
        return name;
    }

    /** A release without named jobs answers for the default one, whatever it is asked. */
    boolean isAnsweredBy(LeaderInfo answer) {
        return answer.getJob().equals(name);
    }

    /** The answer's leader, unless there is none or a newer token is known. */
    Optional<KnownLeader> admit(LeaderInfo answer) {
        if (!isAnsweredBy(answer)
                || newestToken.accumulateAndGet(answer.getToken(), Math::max) > answer.getToken()
                || !answer.hasLeader()) {
            return Optional.empty();
        }
        Optional<String> appAddress = Optional.of(answer.getAppAddress()).filter(address -> !address.isEmpty());
        return Optional.of(new KnownLeader(answer.getLeader(), answer.getToken(), answer.getAddress(), appAddress));
    }
}
