package io.evenkeel.internal.ratis.replication;

import static io.evenkeel.Clusters.eventually;
import static io.evenkeel.internal.ratis.replication.Requests.append;
import static io.evenkeel.internal.ratis.replication.Requests.entry;
import static io.evenkeel.internal.ratis.replication.Requests.snapshot;
import static io.evenkeel.internal.ratis.replication.Requests.vote;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.util.concurrent.Uninterruptibles;
import io.evenkeel.StoredFiles;
import io.evenkeel.Syncs;
import io.evenkeel.internal.ratis.replication.Rig.Kind;
import io.evenkeel.internal.ratis.replication.Rig.Member;
import java.io.File;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.exceptions.ChecksumException;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.storage.RaftStorageMetadata;
import org.apache.ratis.server.storage.RaftStorageMetadataFile;
import org.apache.ratis.util.AwaitForSignal;
import org.apache.ratis.util.LifeCycle;
import org.apache.ratis.util.TimeDuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Faults of plain Ratis whose workarounds lie outside the rig, and are tested where each comment says. When an upgrade
 * of Ratis fails one of these, delete the workaround.
 */
class PlainRatisTest {
    private Rig rig;

    @TempDir
    Path scratch;

    /** Run where no file can grow. */
    public static final class SaveVote {
        private SaveVote() {}

        public static void main(String[] args) throws ReflectiveOperationException {
            Method save = Class.forName("org.apache.ratis.server.storage.RaftStorageMetadataFileImpl")
                    .getDeclaredMethod("atomicWrite", RaftStorageMetadata.class, File.class);
            save.setAccessible(true);
            save.invoke(null, RaftStorageMetadata.valueOf(2, RaftPeerId.valueOf("a")), new File(args[0]));
        }
    }

    @BeforeEach
    void build() {
        rig = new Rig(Kind.PLAIN, scratch);
    }

    @AfterEach
    void close() {
        rig.close();
    }

    /** FullDiskTest. */
    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void aVoteThatCannotBeWrittenLeavesAnEmptyFile() throws Exception {
        Path vote = Files.writeString(scratch.resolve("raft-meta"), "term=1\nvotedFor=b\n");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String script = "ulimit -f 0; exec \"$0\" -XX:-UsePerfData \"$@\"";
        String classPath = System.getProperty("java.class.path");

        Process child = new ProcessBuilder(
                        "sh", "-c", script, java, "-cp", classPath, SaveVote.class.getName(), vote.toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();

        assertThat(child.waitFor()).isOne();
        assertThat(vote).isEmptyFile();
    }

    /** FullDiskTest. */
    @Test
    void membersThatCannotBeWrittenGoUnreported() throws Exception {
        Member a = rig.start("a", "a");
        Files.createDirectory(a.file("current/raft-meta.conf.tmp"));

        a.elect().commit();

        assertThat(a.file("current/raft-meta.conf")).doesNotExist();
    }

    /** PowerCutTest. */
    @Test
    void noDirectoryAndNoReceivedSnapshotIsSynced() throws Exception {
        List<String> synced = Syncs.during(scratch, () -> {
            Member b = rig.start("b", "abc");
            b.receive(append(entry(1, 0), entry(1, 1)));
            b.receive(snapshot(2, 9, "abc"));
        });

        assertThat(synced).isNotEmpty().allMatch(path -> path.matches(".*(\\.tmp|/log_inprogress_\\d+)"));
    }

    /** SeededDamageTest. */
    @Test
    void aTornLastEntryKeepsItFromStarting() throws Exception {
        Member a = rig.found("a");
        a.commit();
        a.server.close();
        Path segment = a.file("current/log_inprogress_0");
        StoredFiles.Span last = StoredFiles.lastEntry(segment);
        StoredFiles.zero(segment, last.end() - 6, last.end());

        assertThatThrownBy(() -> rig.start("a", "a")).hasRootCauseInstanceOf(ChecksumException.class);
    }

    /** MemberDownTest. */
    @Test
    void aSnapshotClosesAServerWhoseMachineDoesNotSayThatItIsPaused() throws Exception {
        Member b = rig.start("b", "abc");
        RaftServer.Division raft = b.raft();
        b.machine.saysItIsPaused = false;

        Throwable refusal = catchThrowable(() -> b.receive(snapshot(1, 3, "abc")));

        eventually()
                .alias("closed; the chunk met " + refusal)
                .until(() -> !raft.getInfo().isAlive());
    }

    /** DiskFaultsTest. */
    @Test
    void aLeaderStepsDownWhileItsFollowersWaitForTheirDisks() throws Exception {
        RaftServerConfigKeys.Rpc.setTimeoutMax(rig.properties, Rig.millis(1_000));
        Member a = rig.found("abc");
        CompletableFuture<Void> disks = new CompletableFuture<>();
        rig.member("b").machine.disk = disks;
        rig.member("c").machine.disk = disks;
        try {
            CompletableFuture<?> write = a.write();

            eventually().until(() -> write.isDone() && !a.raft().getInfo().isLeader());
        } finally {
            disks.complete(null);
        }
    }

    /** DiskFaultsTest. */
    @Test
    void aCandidateGivesUpOnSlowVotesInEveryTerm() throws Exception {
        RaftServer.Division raft = candidateWhoseVotersTakeASecond();

        eventually().until(() -> raft.getInfo().getCurrentTerm() > 3);

        assertThat(raft.getInfo().isCandidate()).isTrue();
    }

    /** DiskFaultsTest. */
    @Test
    void aCandidateSavesItsTermWithoutTheServersLock() throws Exception {
        RaftServer.Division raft = candidateWhoseVotersTakeASecond();
        RaftStorageMetadataFile saved = raft.getRaftStorage().getMetadataFile();

        synchronized (raft) {
            long term = raft.getInfo().getCurrentTerm();
            eventually().until(() -> saved.getMetadata().getTerm() > term);
        }
    }

    private RaftServer.Division candidateWhoseVotersTakeASecond() throws Exception {
        RaftServerConfigKeys.Rpc.setTimeoutMax(rig.properties, Rig.millis(250));
        rig.drops = call -> {
            Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
            return false;
        };
        rig.start("b", "ab");
        Member a = rig.start("a", "ab");
        a.beginToStand();
        return a.raft();
    }

    /** IdleServer. */
    @Test
    void aLongPauseClosesTheServer() throws Exception {
        assertThat(RaftServerConfigKeys.closeThreshold(new RaftProperties())).isEqualTo(Rig.millis(60_000));
        RaftServerConfigKeys.setCloseThreshold(rig.properties, TimeDuration.valueOf(1, TimeUnit.NANOSECONDS));

        RaftServer server = rig.start("a", "a").server;

        eventually().until(() -> server.getLifeCycleState() == LifeCycle.State.CLOSED);
    }

    /** EmbeddingTest. */
    @Test
    void aServerLeavesAThreadGroupOfItsOwn() throws Exception {
        Member a = rig.start("a", "a");
        ThreadGroup group = a.raft().getThreadGroup();

        a.server.close();

        ThreadGroup[] children = new ThreadGroup[1_000];
        Thread.currentThread().getThreadGroup().enumerate(children);
        assertThat(children).contains(group);
    }

    /** RaftMember#awaitClosed. */
    @Test
    void aSecondCloseReturnsWhileTheFirstStillHoldsTheFiles() throws Exception {
        Member a = rig.start("a", "a");
        RaftServer.Division raft = a.raft();
        a.machine.closing = new CompletableFuture<>();
        Thread first = new Thread(raft::close);
        first.start();
        try {
            eventually().until(() -> !raft.getInfo().isAlive());

            a.server.close();

            assertThat(raft.getRaftLog().isOpened()).isTrue();
        } finally {
            a.machine.closing.complete(null);
            first.join();
        }
    }

    /** Our appender and IdleServer keep their wake-ups in a semaphore. */
    @Test
    void aWakeUpJustBeforeTheAppenderWaitsIsLost() throws Exception {
        AwaitForSignal wakeUps = new AwaitForSignal("appender");

        wakeUps.signal();

        assertThat(wakeUps.await(1, TimeUnit.MILLISECONDS)).isFalse();
    }
}
