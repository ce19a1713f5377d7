package io.evenkeel.internal.ratis.replication;

import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.internal.ratis.RaftPeers;
import io.evenkeel.internal.ratis.files.RaftFiles;
import io.evenkeel.proto.internal.Peer;
import java.io.IOException;
import java.util.Comparator;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppenderBase;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.raftlog.RaftLogIOException;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.jspecify.annotations.Nullable;

/**
 * Feeds one follower, a request at a time. Ratis's own appender cannot be subclassed, can miss a wake-up, and spins
 * while a follower that needs a snapshot is down.
 */
public final class Appender extends LogAppenderBase {
    private static final int MAX_LAG_ENTRIES = 16;

    /** Requests go one at a time and need no number, and without one a {@link RepeatedHeartbeat} equals the last. */
    private static final long CALL_ID = 0;

    /** The way to the follower, for this appender's thread alone. */
    interface Calls {
        /** Runs {@code stillWriting} whenever the follower says that it is waiting for its disk */
        AppendEntriesReplyProto append(AppendEntriesRequestProto request, Runnable stillWriting) throws IOException;

        InstallSnapshotReplyProto install(InstallSnapshotRequestProto chunk) throws IOException;

        void close();
    }

    private final Peer peer;
    private final long term;
    private final Calls calls;
    private final Timing timing;
    private final Runnable livenessChanged;
    private final Semaphore wakeUps = new Semaphore(0);
    private final Semaphore returns = new Semaphore(0);
    private volatile long commitToAnnounce = RaftLog.INVALID_LOG_INDEX;
    private volatile long answeredNanos = System.nanoTime();
    private volatile boolean answering;
    private volatile boolean ended;
    private volatile long sentNanos;
    private volatile boolean hastened;
    private long announcedCommit = RaftLog.INVALID_LOG_INDEX;

    Appender(
            RaftServer.Division server,
            LeaderState state,
            FollowerInfo follower,
            Calls calls,
            Timing timing,
            Runnable livenessChanged) {
        super(server, state, follower);
        this.peer = RaftPeers.fromRatis(follower.getPeer());
        this.term = server.getInfo().getCurrentTerm();
        this.calls = calls;
        this.timing = timing;
        this.livenessChanged = livenessChanged;
    }

    public Peer peer() {
        return peer;
    }

    public boolean isLive() {

        return answering
                && System.nanoTime() - answeredNanos < 3 * timing.heartbeatNanos()
                && getRaftLog().getLastCommittedIndex() - getFollower().getMatchIndex() <= MAX_LAG_ENTRIES;
    }

    boolean hasEnded() {
        return ended;
    }

    /** The follower has been heard from, so any wait before trying it again can end. */
    public void followerIsBack() {
        returns.release();
    }

    /** Has the follower told of this commit now, rather than with the next heartbeat. */
    public void announce(long commitIndex) {
        commitToAnnounce = commitIndex;
        wakeUps.release();
    }

    /** Sends the next heartbeat now if it is more than half due, so that the follower wakes once for two messages. */
    public void hastenHeartbeat() {
        if (System.nanoTime() - sentNanos > timing.heartbeatNanos() / 2) {
            hastened = true;
            wakeUps.release();
        }
    }

    @Override
    public void notifyLogAppender() {
        wakeUps.release();
    }

    /** The base class sends no entries once this is 0, and uses it as the time allowed for reading them. */
    @Override
    public long getHeartbeatWaitTimeMs() {
        return 1_000;
    }

    @Override
    public void run() throws InterruptedException, IOException {
        try {
            int failures = 0;
            while (isRunning()) {
                sentNanos = System.nanoTime();
                hastened = false;
                failures = send() ? 0 : Math.min(failures + 1, 5);
                if (failures > 0) {
                    returns.drainPermits();
                    returns.tryAcquire((timing.heartbeatNanos() / 8) << failures, TimeUnit.NANOSECONDS);
                } else {
                    awaitNews(sentNanos + timing.heartbeatNanos());
                }
            }
        } finally {
            ended = true;
            calls.close();
        }
    }

    private void awaitNews(long heartbeatNanos) throws InterruptedException {
        // A little late, so that an entry that is due at the same moment makes this heartbeat needless.
        long untilNanos = heartbeatNanos + timing.heartbeatNanos() / 16;
        do {
            wakeUps.drainPermits();
        } while (!hasAppendEntries()
                && !hastened
                && commitToAnnounce <= announcedCommit
                && wakeUps.tryAcquire(untilNanos - System.nanoTime(), TimeUnit.NANOSECONDS));
    }

    private boolean send() throws RaftLogIOException {
        boolean answered = true;
        try {
            SnapshotInfo snapshot = answering ? snapshotToSend() : null;
            if (snapshot == null) {
                append();
            } else {
                install(snapshot);
            }
        } catch (RaftLogIOException e) {
            throw e;
        } catch (IOException e) {
            LOG.debug("{}: {}", this, e.getMessage());
            answered = false;
        }
        if (!answered && getLeaderState().isFollowerBootstrapping(getFollower())) {
            // Ratis gives up on a silent joiner only when it looks, which it does on this event or when it is idle.
            // While it is kept busy, the joiner would block every later change of members.
            getLeaderState().onFollowerSuccessAppendEntries(getFollower());
        }
        if (answered) {
            answeredNanos = System.nanoTime();
        }
        if (answering != answered) {
            answering = answered;
            livenessChanged.run();
        }
        return answered;
    }

    private @Nullable SnapshotInfo snapshotToSend() {
        return needsSnapshot() ? latestSnapshot() : shouldInstallSnapshot();
    }

    private boolean needsSnapshot() {
        return latestSnapshot() != null && getPrevious(getFollower().getNextIndex()) == null;
    }

    private @Nullable SnapshotInfo latestSnapshot() {
        return getServer().getStateMachine().getLatestSnapshot();
    }

    @Override
    public @Nullable TermIndex getPrevious(long nextIndex) {
        SnapshotInfo snapshot = latestSnapshot();
        long index = nextIndex - 1;
        return PreviousEntry.at(
                        index,
                        index < 0 ? null : getRaftLog().getTermIndex(index),
                        snapshot == null ? null : snapshot.getTermIndex(),
                        term)
                .orElse(null);
    }

    private void append() throws IOException {
        FollowerInfo follower = getFollower();
        // Once a heartbeat is answered, a follower that needs the snapshot is sent it.
        AppendEntriesRequestProto request = newAppendEntriesRequest(CALL_ID, needsSnapshot());
        if (request == null) {
            request = newAppendEntriesRequest(CALL_ID, true);
        }
        int count = request.getEntriesCount();
        follower.updateLastRpcSendTime(count == 0);
        AppendEntriesReplyProto reply = calls.append(request, this::stillWriting);
        answeredNanos = System.nanoTime();
        follower.updateLastRpcResponseTime();
        announcedCommit = request.getLeaderCommit();
        switch (reply.getResult()) {
            case SUCCESS -> {
                // A heartbeat proves nothing about the follower's disk, so only entries move the match.
                if (count > 0) {
                    matched(request.getEntries(count - 1).getIndex());
                }
            }
            case INCONSISTENCY -> {
                long first = count > 0 ? request.getEntries(0).getIndex() : RaftLog.INVALID_LOG_INDEX;
                follower.setNextIndex(getNextIndexForInconsistency(first, reply.getNextIndex()));
            }
            case NOT_LEADER -> deposed(reply.getTerm());
            default -> throw new IOException("unknown result " + reply.getResult());
        }
    }

    /** Ratis would step down for want of an answer, and no election could succeed on disks that slow. */
    private void stillWriting() {
        if (getLeaderState().isFollowerBootstrapping(getFollower())) {
            // A joiner gets no such patience.
            getLeaderState().onFollowerSuccessAppendEntries(getFollower());
        } else {
            getFollower().updateLastRpcResponseTime();
        }
    }

    private void matched(long index) {
        getFollower().updateMatchIndex(index);
        getFollower().updateNextIndex(index + 1);
        getLeaderState().onFollowerSuccessAppendEntries(getFollower());
    }

    private void install(SnapshotInfo snapshot) throws IOException {
        LogEntryProto members = membersFor(snapshot);
        for (InstallSnapshotRequestProto chunk :
                newInstallSnapshotRequests(UUID.randomUUID().toString(), snapshot)) {
            getFollower().updateLastRpcSendTime(false);
            // Ratis would give the server's present term, in which a deposed sender would pass for the leader.
            InstallSnapshotReplyProto reply = calls.install(chunk.toBuilder()
                    .setLeaderTerm(term)
                    .setLastRaftConfigurationLogEntryProto(members)
                    .build());
            getFollower().updateLastRpcResponseTime();
            switch (reply.getResult()) {
                case SUCCESS, ALREADY_INSTALLED -> {}
                case NOT_LEADER -> deposed(reply.getTerm());
                default -> throw new IOException("snapshot refused: " + reply.getResult());
            }
        }
        getFollower().setSnapshotIndex(snapshot.getIndex());
        getFollower().setAttemptedToInstallSnapshot();
    }

    /**
     * Ratis would send its newest members under their own index. If that lies beyond the snapshot, the next append makes
     * the follower drop them for those that it knew before. Committed members are safe to hold from the snapshot on.
     */
    private LogEntryProto membersFor(SnapshotInfo snapshot) throws IOException {
        return RaftFiles.committedConfiguration(getServer().getRaftStorage()).toBuilder()
                .clearTerm()
                .setIndex(snapshot.getIndex())
                .build();
    }

    private void deposed(long laterTerm) throws IOException {
        // Not the inherited onFollowerTerm: it takes the server's lock, which a leader that is stepping down holds for
        // five seconds while it waits for this thread.
        getLeaderState().onFollowerTerm(getFollower(), laterTerm);
        throw new IOException("the follower is in term " + laterTerm);
    }

    @Override
    public long getCallId() {
        return CALL_ID;
    }

    @Override
    public Comparator<Long> getCallIdComparator() {
        return Comparator.naturalOrder();
    }
}
