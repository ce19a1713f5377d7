package io.evenkeel.client;

import io.evenkeel.proto.v1.LeaderInfo;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** The newest token that a client has seen from any endpoint. An answer below it comes from a node that lags. */
final class TokenFloor {
    private final AtomicLong newest = new AtomicLong();

    /** The answer's leader, unless there is none or a newer token is known. */
    Optional<KnownLeader> admit(LeaderInfo answer) {
        if (newest.accumulateAndGet(answer.getToken(), Math::max) > answer.getToken() || !answer.hasLeader()) {
            return Optional.empty();
        }
        Optional<String> appAddress = Optional.of(answer.getAppAddress()).filter(address -> !address.isEmpty());
        return Optional.of(new KnownLeader(answer.getLeader(), answer.getToken(), answer.getAddress(), appAddress));
    }
}
