package io.evenkeel.internal.ratis.replication;

import static io.evenkeel.Clusters.eventually;
import static io.evenkeel.internal.ratis.replication.Requests.append;
import static io.evenkeel.internal.ratis.replication.Requests.entry;
import static io.evenkeel.internal.ratis.replication.Requests.members;
import static io.evenkeel.internal.ratis.replication.Requests.snapshot;
import static io.evenkeel.internal.ratis.replication.Requests.vote;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.evenkeel.Syncs;
import io.evenkeel.internal.ratis.replication.Rig.Kind;
import io.evenkeel.internal.ratis.replication.Rig.Member;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.management.ObjectName;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto.AppendResult;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotResult;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLogBase;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.util.AwaitForSignal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each story is told twice: plain Ratis shows the fault, and our workaround cures it. When an upgrade of Ratis fails the
 * first half, delete the workaround.
 */
class WorkaroundsTest {
    private interface Story<T> {
        T tell(Rig rig) throws Exception;
    }

    @TempDir
    Path scratch;

    @Test
    void aChunkFromAnOldTermBringsBackOldMembers() throws Exception {
        compare("abc", "abcde", rig -> {
            Member b = rig.start("b", "abc");
            b.receive(append(members(2, 0, "abcde")));

            assertThat(b.receive(snapshot(1, 0, "abc")).getResult()).isEqualTo(InstallSnapshotResult.NOT_LEADER);
            return b.voters();
        });
    }

    @Test
    void aLateChunkFromThePresentLeaderBringsBackOldMembers() throws Exception {
        compare("abc", "abcde", rig -> {
            Member b = rig.start("b", "abc");
            b.receive(append(members(1, 0, "abc"), entry(1, 1), members(1, 2, "abcde")).toBuilder()
                    .setLeaderCommit(2)
                    .build());

            assertThat(b.receive(snapshot(1, 1, "abc")).getResult()).isEqualTo(InstallSnapshotResult.ALREADY_INSTALLED);
            return b.voters();
        });
    }

    @Test
    void aMemberThatMissedAChangeVotesForNoNewMember() throws Exception {
        compare(List.of(false, false, true), List.of(true, false, false), rig -> {
            Member b = rig.start("b", "abc");
            b.receive(append(members(1, 0, "abc")));
            return List.of(votes(b, "d", 2), votes(b, "e", 2), votes(b, "a", 2));
        });
    }

    @Test
    void aNewMemberGetsNoVoteInATermThatTheVoterHasStoodIn() throws Exception {
        try (Rig rig = new Rig(Rig.Kind.GUARDED, scratch)) {
            Member b = rig.start("b", "abc");
            b.lastTermStoodIn = 2;
            assertThat(List.of(votes(b, "d", 2), votes(b, "d", 3))).containsExactly(false, true);
        }
    }

    @Test
    void aNewMemberGetsAVoteOnlyWithANewerLogAndOnlyOnceItIsSaved() throws Exception {
        try (Rig rig = new Rig(Rig.Kind.GUARDED, scratch)) {
            Member b = rig.start("b", "abc");
            b.receive(append(members(1, 0, "abc")));
            assertThat(votes(b, "d", 2)).isTrue();
            assertThat(b.file("current/raft-meta")).content().contains("term=2", "votedFor=b");

            // The snapshot leaves the log empty, so only Ratis's own check sees how far this voter has come.
            b.receive(snapshot(3, 20, "abc"));
            assertThat(b.raft().getRaftLog().getLastEntryTermIndex()).isNull();
            assertThat(votes(b, "d", 4)).isFalse();
        }
    }

    @Test
    void ofManyCandidatesThatAskAtOnceOnlyOneGetsTheVote() throws Exception {
        ExecutorService candidates = Executors.newCachedThreadPool();
        try (Rig rig = new Rig(Rig.Kind.GUARDED, scratch)) {
            Member b = rig.start("b", "abc");
            for (long term = 2; term < 22; term++) {
                long asked = term;
                List<Callable<Boolean>> requests = Stream.of("d", "e", "f", "a")
                        .<Callable<Boolean>>map(candidate -> () -> votes(b, candidate, asked))
                        .toList();
                assertThat(candidates.invokeAll(requests)).map(Future::get).containsOnlyOnce(true);
            }
        } finally {
            candidates.shutdownNow();
        }
    }

    /** The old leader would count the entry as committed, though the new one was elected without it. */
    @Test
    void anAppendThatAVoteOvertakesIsAcknowledged() throws Exception {
        compare(AppendResult.SUCCESS, AppendResult.NOT_LEADER, rig -> {
            Member b = rig.start("b", "abc");
            FutureTask<AppendEntriesReplyProto> append = new FutureTask<>(() -> b.receive(append(
                    IntStream.range(0, 11).mapToObj(index -> entry(1, index)).toArray(LogEntryProto[]::new))));
            Thread appender = new Thread(append);
            // This holds the append between the check of its term and the log.
            try (AutoCloseable unused = ((RaftLogBase) b.raft().getRaftLog()).readLock()) {
                appender.start();
                eventually().until(() -> isWaitingToWriteTheLog(appender));
                assertThat(votes(b, "c", 2)).isTrue();
            }
            return append.get().getResult();
        });
    }

    /** A vote compares the logs before it raises the term, all under the server's lock. */
    @Test
    void anAppendIsAcknowledgedWhileAVoteIsBeingDecided() throws Exception {
        compare(true, false, rig -> {
            Member b = rig.start("b", "abc");
            FutureTask<?> append = new FutureTask<>(() -> b.receive(append(entry(1, 0))));
            Thread appender = new Thread(append);
            AutoCloseable logLock = ((RaftLogBase) b.raft().getRaftLog()).readLock();
            appender.start();
            eventually().until(() -> isWaitingToWriteTheLog(appender));
            synchronized (b.raft()) {
                logLock.close();
                eventually().until(() -> append.isDone() || isBlockedIn(appender, RequestGuard.class.getName()));
                return append.isDone();
            }
        });
    }

    private static boolean isWaitingToWriteTheLog(Thread thread) {
        return Arrays.stream(thread.getStackTrace())
                .anyMatch(frame -> frame.getMethodName().equals("writeLock"));
    }

    private static boolean votes(Member voter, String candidate, long term) throws Exception {
        RequestVoteRequestProto.Builder request = RequestVoteRequestProto.newBuilder()
                .setCandidateTerm(term)
                .setCandidateLastEntry(TermIndex.valueOf(1, 9).toProto());
        request.getServerRequestBuilder()
                .setRequestorId(ByteString.copyFromUtf8(candidate))
                .setReplyId(voter.server.getId().toByteString());
        return voter.receive(request.build()).getServerReply().getSuccess();
    }

    @Test
    void aLateAppendBringsBackOldMembers() throws Exception {
        compare("abc", "abcde", rig -> {
            Member b = rig.start("b", "abc");
            b.receive(append(members(1, 0, "abc"), entry(1, 1), members(1, 2, "abcde")));

            assertThat(b.receive(append(entry(1, 1))).getResult()).isEqualTo(AppendResult.SUCCESS);
            return b.voters();
        });
    }

    @Test
    void aSnapshotsMembersAreWrittenWhileOlderOnesAreStillToBeApplied() throws Exception {
        compare(true, false, rig -> {
            Member b = rig.start("b", "abc");
            CompletableFuture<Void> resume = new CompletableFuture<>();
            b.machine.onApplied = index -> resume.join();
            try {
                b.receive(append(entry(1, 0), members(1, 1, "abc")).toBuilder()
                        .setLeaderCommit(1)
                        .build());
                return catchThrowable(() -> b.receive(snapshot(1, 9, "abcde"))) == null;
            } finally {
                resume.complete(null);
            }
        });
    }

    @Test
    void aDeposedSendersChunkCarriesItsNewTerm() throws Exception {
        compare(1L, 0L, rig -> {
            Member a = leaderThatOwesASnapshotToC(rig);
            RaftServer.Division raft = a.raft();
            long led = raft.getInfo().getCurrentTerm();
            Thread sender = heldChunk(rig).sender();
            // The sender builds each chunk under this lock, so its next one is built after the vote.
            synchronized (raft) {
                eventually().until(() -> isBuildingAChunk(sender));
                rig.calls.clear();
                Method depose = raft.getClass()
                        .getDeclaredMethod(
                                "changeToFollowerAndPersistMetadata", long.class, boolean.class, Object.class);
                depose.setAccessible(true);
                depose.invoke(raft, led + 1, false, "a vote");
            }
            return heldChunk(rig).request().getLeaderTerm() - led;
        });
    }

    @Test
    void membersFromBeyondASnapshotAreLostWithTheNextAppend() throws Exception {
        compare("abc", "abcd", rig -> {
            rig.cutOff.add("c");
            Member a = rig.found("abc");
            rig.start("d", "");
            CompletableFuture<RaftClientReply> change = a.reconfigure("abcd");
            // Ratis looks at a joiner's progress when it takes an entry.
            eventually().until(() -> a.commit() > 0 && change.isDone());
            Rig.succeeded(change);
            Member b = rig.member("b");
            long end = a.commit();
            eventually().until(() -> b.raft().getInfo().getLastAppliedIndex() == end);
            // The new term closes the segment, so that the snapshot purges it.
            b.elect().commit();
            b.snapshot();
            long next = b.commit();
            eventually().until(() -> a.raft().getRaftLog().getNextIndex() > next);
            a.elect();
            eventually().until(() -> b.raft().getInfo().getLastAppliedIndex() > next);
            b.elect();
            rig.calls.clear();
            holdChunks(rig);
            InstallSnapshotRequestProto chunk = heldChunk(rig).request();
            rig.cutOff.add("c");

            Member c = rig.member("c");
            c.receive(chunk);
            c.receive(append(b.raft().getRaftLog().get(next)).toBuilder()
                    .setServerRequest(chunk.getServerRequest())
                    .setLeaderTerm(chunk.getLeaderTerm())
                    .build());
            assertThat(c.raft().getRaftLog().getNextIndex()).isEqualTo(next + 1);
            return c.voters();
        });
    }

    @Test
    void anAppendThatOverlapsItsRepeatIsAcknowledgedBeforeItIsOnDisk() throws Exception {
        compare(true, false, rig -> {
            Member b = rig.start("b", "abc");
            b.machine.disk = new CompletableFuture<>();
            AppendEntriesRequestProto request = append(entry(1, 0));
            FutureTask<?> first = new FutureTask<>(() -> b.receive(request));
            FutureTask<?> repeat = new FutureTask<>(() -> b.receive(request));
            Thread repeater = new Thread(repeat);
            try {
                new Thread(first).start();
                eventually().until(() -> b.raft().getRaftLog().getNextIndex() == 1);
                repeater.start();
                eventually().until(() -> repeat.isDone() || isBlockedIn(repeater, RequestGuard.class.getName()));
                return repeat.isDone();
            } finally {
                b.machine.disk.complete(null);
                first.get();
                repeat.get();
            }
        });
    }

    @Test
    void aLeaderServesStaleEntriesThatWereLeftUnderAnInstalledSnapshot() throws Exception {
        compare(Optional.of(TermIndex.valueOf(1, 1)), Optional.empty(), rig -> {
            Member b = rig.start("b", "abc");
            b.receive(append(members(1, 0, "abc"), entry(1, 1), entry(1, 2), entry(1, 3), entry(1, 4)));
            b.receive(snapshot(2, 3, "abc"));
            b.receive(append(entry(2, 4)));
            rig.start("c", "abc");
            rig.drops = call -> !(call.request() instanceof RequestVoteRequestProto);
            rig.member("c").receive(append(entry(1, 0)));
            eventually().until(b::stand);

            return Optional.ofNullable(b.appenderTo("c").getPrevious(2));
        });
    }

    @Test
    void aVoterWithAnEmptyLogIsNotCounted() throws Exception {
        compare(false, true, rig -> {
            rig.cutOff.add("c");
            long index = rig.found("abc").commit();
            Member b = rig.member("b");
            eventually().until(() -> b.raft().getRaftLog().getLastCommittedIndex() == index);
            rig.cutOff.add("a");
            rig.cutOff.remove("c");

            boolean won = b.stand();
            assertThat(rig.member("c").file("current/raft-meta")).content().contains("votedFor=b");
            return won;
        });
    }

    @Test
    void entriesAreAcknowledgedInATermThatCouldNotBeSaved() throws Exception {
        compare(List.of(), List.of("its vote"), rig -> {
            Member b = rig.start("b", "abc");
            Files.createDirectory(b.file("current/raft-meta.tmp"));
            assertThatThrownBy(() -> b.receive(append(entry(1, 0)))).isInstanceOf(IOException.class);

            Throwable refusal = catchThrowable(() -> b.receive(append(entry(1, 0))));
            assertThat(refusal == null).isEqualTo(b.failures.isEmpty());
            return b.failures;
        });
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void aVoteIsGivenBeforeItsRenameIsSynced() throws Exception {
        compare(List.of("raft-meta.tmp"), List.of("raft-meta.tmp", ""), rig -> {
            Member b = rig.start("b", "abc");
            return Syncs.during(b.file("current"), () -> b.receive(vote(1)));
        });
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void aTruncationIsAcknowledgedBeforeItIsSynced() throws Exception {
        compare(List.of(), List.of("log_0-0", ""), rig -> {
            Member b = rig.start("b", "abc");
            b.receive(append(entry(1, 0), entry(1, 1)));
            List<String> synced = Syncs.during(b.file("current"), () -> {
                b.receive(append(entry(2, 1)).toBuilder()
                        .setPreviousLog(TermIndex.valueOf(1, 0).toProto())
                        .build());
                b.receive(append(entry(2, 2)));
            });
            return synced.stream()
                    .filter(name -> name.matches("|log_0-0"))
                    .limit(2)
                    .toList();
        });
    }

    @Test
    void aBusyLeaderWaitsForEverForASilentJoiner() throws Exception {
        compare(false, true, rig -> {
            RaftServerConfigKeys.setStagingTimeout(rig.properties, Rig.millis(200));
            Member a = rig.found("abc");
            CompletableFuture<?> change = a.reconfigure("abcd");
            long until = rig.count("b", AppendEntriesRequestProto.class) + 15;

            // Ratis looks after two idle minutes here, so this leader counts as busy.
            eventually().until(() -> change.isDone() || rig.count("b", AppendEntriesRequestProto.class) > until);
            return change.isDone();
        });
    }

    @Test
    void theAppenderSpinsWhileAFollowerThatNeedsASnapshotIsDown() throws Exception {
        compare(true, false, rig -> {
            leaderThatOwesASnapshotToC(rig);
            heldChunk(rig);
            rig.cutOff.add("c");
            rig.calls.clear();

            eventually().until(() -> rig.count("b", Object.class) >= 5);
            return rig.count("c", Object.class) > 5 * rig.count("b", Object.class);
        });
    }

    @Test
    void aServerRegistersABeanWithTheJvm() throws Exception {
        compare(1, 0, rig -> {
            RaftGroupId group = rig.start("a", "a").raft().getMemberId().getGroupId();
            return ManagementFactory.getPlatformMBeanServer()
                    .queryNames(new ObjectName("Ratis:*,group=" + group), null)
                    .size();
        });
    }

    @Test
    void aServerWatchesForPausesOfTheJvm() throws Exception {
        compare(true, false, rig -> {
            FutureTask<Boolean> watches = new FutureTask<>(() -> {
                rig.start("a", "a");
                return threadsIn(Thread.currentThread().getThreadGroup())
                        .anyMatch(thread -> thread.getName().startsWith("JvmPauseMonitor"));
            });
            new Thread(new ThreadGroup("starter"), watches).start();
            return watches.get();
        });
    }

    @Test
    @EnabledForJreRange(maxVersion = 25)
    void theThreadThatAppliesEntriesWaitsOnASignalThatCanBeLost() throws Exception {
        compare(AwaitForSignal.class.getName(), IdleServer.KeptSignal.class.getName(), rig -> {
            Member a = rig.found("a");
            a.commit();
            ThreadGroup group = a.raft().getThreadGroup();
            return eventually()
                    .until(
                            () -> threadsIn(group)
                                    .filter(thread -> thread.getName().endsWith("StateMachineUpdater"))
                                    .flatMap(thread -> Arrays.stream(thread.getStackTrace()))
                                    .map(StackTraceElement::getClassName)
                                    .filter(name -> name.endsWith("Signal"))
                                    .findFirst(),
                            Optional::isPresent)
                    .orElseThrow();
        });
    }

    @Test
    void aKeptSignalEndsTheNextWait() throws Exception {
        AwaitForSignal commits = new IdleServer.KeptSignal();

        commits.signal();

        assertThat(commits.await(1, TimeUnit.MILLISECONDS)).isTrue();
    }

    private static Stream<Thread> threadsIn(ThreadGroup group) {
        return Thread.getAllStackTraces().keySet().stream().filter(thread -> group.equals(thread.getThreadGroup()));
    }

    private <T> void compare(T plain, T guarded, Story<T> story) throws Exception {
        FutureTask<T> withoutWorkaround = new FutureTask<>(() -> tell(Kind.PLAIN, story));
        new Thread(withoutWorkaround).start();
        T withWorkaround = tell(Kind.GUARDED, story);

        assertThat(withoutWorkaround.get())
                .as("plain Ratis; if it is cured, delete the workaround")
                .isEqualTo(plain);
        assertThat(withWorkaround).as("with the workaround").isEqualTo(guarded);
    }

    private <T> T tell(Kind kind, Story<T> story) throws Exception {
        try (Rig rig = new Rig(kind, scratch)) {
            return story.tell(rig);
        }
    }

    private static Member leaderThatOwesASnapshotToC(Rig rig) throws Exception {
        rig.cutOff.add("c");
        long index = rig.found("bac").commit();
        Member a = rig.member("a");
        eventually().until(() -> a.raft().getInfo().getLastAppliedIndex() == index);
        a.elect().commit();
        a.snapshot();
        eventually().until(() -> a.raft().getRaftLog().getStartIndex() > 0);
        holdChunks(rig);
        return a;
    }

    private static void holdChunks(Rig rig) {
        rig.drops = call -> call.request() instanceof InstallSnapshotRequestProto;
        rig.cutOff.remove("c");
    }

    private record Chunk(InstallSnapshotRequestProto request, Thread sender) {}

    private static Chunk heldChunk(Rig rig) {
        return eventually()
                .until(
                        () -> rig.calls.stream()
                                .filter(call -> call.request() instanceof InstallSnapshotRequestProto)
                                .findFirst(),
                        Optional::isPresent)
                .map(call -> new Chunk((InstallSnapshotRequestProto) call.request(), call.thread()))
                .orElseThrow();
    }

    private static boolean isBuildingAChunk(Thread sender) {
        return isBlockedIn(sender, "org.apache.ratis.server.leader.InstallSnapshotRequests$Iter");
    }

    private static boolean isBlockedIn(Thread thread, String className) {
        StackTraceElement[] stack = thread.getStackTrace();
        return thread.getState() == Thread.State.BLOCKED
                && stack.length > 0
                && stack[0].getClassName().equals(className);
    }
}
