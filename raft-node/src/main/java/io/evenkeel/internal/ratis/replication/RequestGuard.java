package io.evenkeel.internal.ratis.replication;

import io.evenkeel.internal.ratis.files.Durability;
import java.io.IOException;
import java.util.function.LongSupplier;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto.AppendResult;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotResult;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.RaftServerAsynchronousProtocol;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.util.IOUtils;

/** Passes other members' requests to Ratis, but for those that it would mishandle, and answers only what is on disk. */
final class RequestGuard {
    private final Durability durability;

    // A call that the leader gave up on can overlap its repeat. Ratis then takes the repeat as already written: it
    // acknowledges entries that it lacks, and commits the stale ones that they were to replace.
    private final Object logLock = new Object();

    private final Object strangerLock = new Object();
    private final LongSupplier lastTermStoodIn;

    RequestGuard(Durability durability, LongSupplier lastTermStoodIn) {
        this.lastTermStoodIn = lastTermStoodIn;
        this.durability = durability;
    }

    RequestVoteReplyProto vote(RaftServer.Division raft, RequestVoteRequestProto request) throws IOException {
        RequestVoteReplyProto reply;
        if (!request.getPreVote()) {
            durability.awaitTerm(raft);
        }
        try {
            reply = isFromANewerMember(raft, request)
                    ? voteForStranger(raft, request)
                    : raft.getRaftServer().requestVote(request);
        } finally {
            if (!request.getPreVote()) {
                durability.syncVote(raft);
            }
        }
        // Ratis discounts a voter whose last entry shows an empty log, lest it have been wiped. A wiped node is another
        // peer here, and a founder that has yet to be sent an entry may be needed for a majority.
        return reply.toBuilder().clearLastEntry().build();
    }

    private static boolean isFromANewerMember(RaftServer.Division raft, RequestVoteRequestProto request) {
        RaftPeerId candidate = RaftPeerId.valueOf(request.getServerRequest().getRequestorId());
        TermIndex last = raft.getRaftLog().getLastEntryTermIndex();
        return raft.getRaftConf().getCurrentPeers().stream()
                        .noneMatch(peer -> peer.getId().equals(candidate))
                && (last == null || last.compareTo(TermIndex.valueOf(request.getCandidateLastEntry())) < 0);
    }

    /**
     * Ratis votes only for the members that it knows, so one that was down while others joined could keep a running
     * majority from electing. It is asked to vote for itself instead, which uses up its vote in that term just the same.
     *
     * <p>Ratis still compares the logs, refuses if it has voted for a known member, and saves the vote. It would only
     * grant "its own" vote twice. So strangers come one at a time, each with a term that is new to this node, and get
     * nothing in a term in which it has asked for votes. A candidacy that has yet to ask ends with this very request.
     */
    private RequestVoteReplyProto voteForStranger(RaftServer.Division raft, RequestVoteRequestProto request)
            throws IOException {
        synchronized (strangerLock) {
            if (!request.getPreVote()
                    && request.getCandidateTerm() <= raft.getInfo().getCurrentTerm()) {
                return raft.getRaftServer().requestVote(request);
            }
            RequestVoteRequestProto.Builder own = request.toBuilder();
            own.getServerRequestBuilder().setRequestorId(raft.getId().toByteString());
            RequestVoteReplyProto.Builder reply = raft.getRaftServer().requestVote(own.build()).toBuilder();
            // It may have begun to stand in that very term since the check above.
            boolean isSpent = !request.getPreVote() && lastTermStoodIn.getAsLong() >= request.getCandidateTerm();
            reply.getServerReplyBuilder()
                    .setRequestorId(request.getServerRequest().getRequestorId())
                    .setSuccess(reply.getServerReply().getSuccess() && !isSpent);
            return reply.build();
        }
    }

    AppendEntriesReplyProto append(RaftServer.Division raft, AppendEntriesRequestProto request) throws IOException {
        durability.raiseFormat();
        synchronized (logLock) {
            durability.awaitTerm(raft);
            AppendEntriesReplyProto reply = appendInterruptibly(raft, withoutRepeats(raft.getRaftLog(), request));
            durability.appended();
            AppendEntriesReplyProto answer = unlessDeposed(raft, request, reply);
            durability.syncVote(raft);
            return answer;
        }
    }

    /**
     * Ratis checks the leader's term under its lock, but takes the entries after releasing it. In between it may vote
     * for a candidate that lacks them, and then the old leader must not count this node towards committing them.
     */
    private static AppendEntriesReplyProto unlessDeposed(
            RaftServer.Division raft, AppendEntriesRequestProto request, AppendEntriesReplyProto reply) {
        // A vote is decided under this lock, so it has either raised the term by now or will see the entries.
        synchronized (raft) {
            long term = raft.getInfo().getCurrentTerm();
            return term > request.getLeaderTerm()
                    ? reply.toBuilder()
                            .setResult(AppendResult.NOT_LEADER)
                            .setTerm(term)
                            .build()
                    : reply;
        }
    }

    /** Ratis never answers an append that its closing overtakes, and its own blocking call ignores interrupts. */
    static AppendEntriesReplyProto appendInterruptibly(RaftServer.Division raft, AppendEntriesRequestProto request)
            throws IOException {
        return IOUtils.getFromFuture(
                ((RaftServerAsynchronousProtocol) raft).appendEntriesAsync(request), () -> "an append");
    }

    /** Given entries that it has already, Ratis keeps those that follow them, but forgets the members that they name. */
    private static AppendEntriesRequestProto withoutRepeats(RaftLog log, AppendEntriesRequestProto request) {
        if (request.getEntriesCount() == 0) {
            return request;
        }
        TermIndex last = TermIndex.valueOf(request.getEntries(request.getEntriesCount() - 1));
        return last.getIndex() > log.getLastCommittedIndex() && holds(log, last)
                ? request.toBuilder()
                        .clearEntries()
                        .setPreviousLog(last.toProto())
                        .build()
                : request;
    }

    /**
     * Ratis adopts a chunk's members whatever it answers, so it sees no chunk from an old term, and none of a snapshot
     * that the log has caught up with. Any other chunk's members are newer than this node's.
     */
    InstallSnapshotReplyProto install(RaftServer.Division raft, InstallSnapshotRequestProto request)
            throws IOException {
        durability.raiseFormat();
        synchronized (logLock) {
            RaftLog log = raft.getRaftLog();
            TermIndex end = TermIndex.valueOf(request.getSnapshotChunk().getTermIndex());
            if (request.getLeaderTerm() < raft.getInfo().getCurrentTerm()) {
                return answer(raft, InstallSnapshotResult.NOT_LEADER);
            }
            if (end.getIndex() <= Math.max(log.getLastCommittedIndex(), log.getSnapshotIndex()) || holds(log, end)) {
                return answer(raft, InstallSnapshotResult.ALREADY_INSTALLED);
            }
            if (raft.getInfo().getLastAppliedIndex() < log.getLastCommittedIndex()) {
                // Or two threads could write the members at once, through one temporary file.
                throw new IOException("still applying its log");
            }
            if (request.getSnapshotChunk().getRequestIndex() == 0) {
                durability.expectSnapshot(request.getLastRaftConfigurationLogEntryProto());
            }
            durability.awaitTerm(raft);
            InstallSnapshotReplyProto reply = raft.getRaftServer().installSnapshot(request);
            durability.syncVote(raft);
            return reply;
        }
    }

    private static boolean holds(RaftLog log, TermIndex entry) {
        return entry.getIndex() <= log.getFlushIndex() && log.contains(entry);
    }

    private static InstallSnapshotReplyProto answer(RaftServer.Division raft, InstallSnapshotResult result) {
        return InstallSnapshotReplyProto.newBuilder()
                .setTerm(raft.getInfo().getCurrentTerm())
                .setResult(result)
                .build();
    }
}
