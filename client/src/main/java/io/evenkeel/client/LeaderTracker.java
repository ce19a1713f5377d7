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

/**
 * Follows one endpoint for as long as it knows the leader, and otherwise listens to them all until one does. One
 * endpoint's "no leader" is not passed on before the others have had their say, since it may just be cut off. Lives on
 * the I/O thread.
 */
final class LeaderTracker implements Feed.Reader {
    private final List<Feed> feeds;
    private final Timing timing;
    private final TokenFloor floor;
    private final Consumer<Endpoint> onFollowing;
    private final Mailbox mailbox;
    private final LeaderWatcher watcher;
    private final Alarm stragglers;
    private @Nullable Feed followed;
    private @Nullable KnownLeader told;
    private News news = News.NOTHING_YET;

    private enum News {
        NOTHING_YET,
        LEADER,
        NO_LEADER,
        UNREACHABLE
    }

    LeaderTracker(
            Connections connections,
            Timing timing,
            TokenFloor floor,
            Consumer<Endpoint> onFollowing,
            Mailbox mailbox,
            LeaderWatcher watcher) {
        this.timing = timing;
        this.floor = floor;
        this.onFollowing = onFollowing;
        this.mailbox = mailbox;
        this.watcher = watcher;
        this.stragglers = new Alarm(connections.loop());
        this.feeds = connections.endpoints().stream()
                .map(endpoint -> new Feed(endpoint, connections.loop(), timing, this))
                .toList();
    }

    void start() {
        feeds.forEach(Feed::start);
    }

    void stop() {
        stragglers.clear();
        feeds.forEach(Feed::stop);
    }

    @Override
    public void answered(Feed feed, LeaderInfo answer) {
        floor.admit(answer).ifPresentOrElse(leader -> follow(feed, leader), () -> search(feed));
    }

    @Override
    public void failed(Feed feed) {
        search(feed);
    }

    private void follow(Feed feed, KnownLeader leader) {
        if (news != News.LEADER || !leader.equals(told)) {
            news = News.LEADER;
            told = leader;
            mailbox.post(() -> watcher.onLeader(Optional.of(leader)));
        }
        if (followed == null) {
            followed = feed;
            stragglers.clear();
            others(feed).forEach(Feed::stop);
            onFollowing.accept(feed.endpoint());
        }
    }

    private void search(Feed leaderless) {
        if (followed != null) {
            followed = null;
            others(leaderless).forEach(Feed::start);
        }
        if (feeds.stream().allMatch(feed -> feed.isAnswering() || feed.failure() != null)) {
            concede();
        } else if (!stragglers.isSet() && (news == News.LEADER || leaderless.isAnswering())) {
            stragglers.set(timing.patience(), this::concede);
        }
    }

    private void concede() {
        stragglers.clear();
        News now = feeds.stream().allMatch(feed -> feed.failure() != null) ? News.UNREACHABLE : News.NO_LEADER;
        if (now == news) {
            return;
        }
        news = now;
        if (now == News.NO_LEADER) {
            mailbox.post(() -> watcher.onLeader(Optional.empty()));
        } else {
            String failures =
                    feeds.stream().map(Feed::failure).map(Objects::toString).collect(joining("; "));
            mailbox.post(() -> watcher.onUnreachable(new UnreachableException("cannot reach " + failures)));
        }
    }

    private List<Feed> others(Feed feed) {
        return feeds.stream().filter(other -> !other.equals(feed)).toList();
    }
}
