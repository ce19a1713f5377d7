package io.evenkeel.client;

import static java.util.stream.Collectors.joining;

import io.evenkeel.client.internal.channel.Connections;
import io.evenkeel.client.internal.channel.Endpoint;
import io.evenkeel.proto.v1.LeaderInfo;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Follows one endpoint for as long as it knows the leader, and otherwise listens to them all until one does. One
 * endpoint's "no leader" is not passed on before the others have had their say, since it may just be cut off. Lives on
 * the I/O thread.
 */
final class LeaderTracker implements EndpointStream.Reader {
    private final List<EndpointStream> streams;
    private final Timing timing;
    private final JobQuery job;
    private final Consumer<Endpoint> onFollowing;
    private final CallbackQueue callbacks;
    private final LeaderWatcher watcher;
    private final OneShotTimer stragglers;
    private @Nullable EndpointStream followed;
    private @Nullable KnownLeader told;
    private News news = News.NOTHING_YET;

    private enum News {
        NOTHING_YET,
        LEADER,
        NO_LEADER,
        UNREACHABLE,
        BROKEN_CLASS_PATH
    }

    LeaderTracker(
            Connections connections,
            Timing timing,
            JobQuery job,
            Consumer<Endpoint> onFollowing,
            CallbackQueue callbacks,
            LeaderWatcher watcher) {
        this.timing = timing;
        this.job = job;
        this.onFollowing = onFollowing;
        this.callbacks = callbacks;
        this.watcher = watcher;
        this.stragglers = new OneShotTimer(connections.loop());
        this.streams = connections.endpoints().stream()
                .map(endpoint -> new EndpointStream(endpoint, job, connections.loop(), timing, this))
                .toList();
    }

    void start() {
        streams.forEach(EndpointStream::start);
    }

    void stop() {
        stragglers.clear();
        streams.forEach(EndpointStream::stop);
    }

    @Override
    public void answered(EndpointStream stream, LeaderInfo answer) {
        job.admit(answer).ifPresentOrElse(leader -> follow(stream, leader), () -> search(stream));
    }

    @Override
    public void failed(EndpointStream stream) {
        search(stream);
    }

    private void follow(EndpointStream stream, KnownLeader leader) {
        if (news != News.LEADER || !leader.equals(told)) {
            news = News.LEADER;
            told = leader;
            callbacks.post(() -> watcher.onLeader(Optional.of(leader)));
        }
        if (followed == null) {
            followed = stream;
            stragglers.clear();
            others(stream).forEach(EndpointStream::stop);
            onFollowing.accept(stream.endpoint());
        }
    }

    private void search(EndpointStream leaderless) {
        if (followed != null) {
            followed = null;
            others(leaderless).forEach(EndpointStream::start);
        }
        if (streams.stream().allMatch(stream -> stream.isAnswering() || stream.failure() != null)) {
            concede();
        } else if (!stragglers.isSet() && (news == News.LEADER || leaderless.isAnswering())) {
            stragglers.set(timing.patience(), this::concede);
        }
    }

    private void concede() {
        stragglers.clear();
        Optional<LinkageError> broken = streams.stream()
                .map(EndpointStream::linkageError)
                .filter(Objects::nonNull)
                .findFirst();
        if (broken.isPresent()) {
            reportOnce(broken.get());
            return;
        }
        News now = streams.stream().allMatch(stream -> stream.failure() != null) ? News.UNREACHABLE : News.NO_LEADER;
        if (now == news) {
            return;
        }
        news = now;
        if (now == News.NO_LEADER) {
            callbacks.post(() -> watcher.onLeader(Optional.empty()));
        } else {
            String failures = streams.stream()
                    .map(EndpointStream::failure)
                    .map(Objects::toString)
                    .collect(joining("; "));
            callbacks.post(() -> watcher.onUnreachable(new UnreachableException("cannot reach " + failures)));
        }
    }

    private void reportOnce(LinkageError error) {
        if (news != News.BROKEN_CLASS_PATH) {
            news = News.BROKEN_CLASS_PATH;
            UnreachableException cause = new UnreachableException(error);
            callbacks.post(() -> {
                // Most watchers hear only "no leader", and waiting will not mend this.
                LoggerFactory.getLogger(LeaderClient.class).error(cause.getMessage(), error);
                watcher.onUnreachable(cause);
            });
        }
    }

    private List<EndpointStream> others(EndpointStream stream) {
        return streams.stream().filter(other -> !other.equals(stream)).toList();
    }
}
