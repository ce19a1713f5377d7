package io.evenkeel.internal.ratis.files;

import io.evenkeel.internal.disk.Disk;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.server.storage.RaftStorageMetadata;
import org.apache.ratis.server.storage.RaftStorageMetadataFile;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The syncs and checks that Ratis leaves out. It syncs no directory, no truncated segment and no snapshot that it
 * receives, and it carries on after failing to write its term or its members. Here, any failure is the node's last.
 */
public final class Durability {
    private static final String OPEN_SEGMENT = "log_inprogress_\\d+";
    private static final long NO_TRUNCATION = -1;
    private static final long LONGEST_POLL_MILLIS = 50;
    private static final Logger LOG = LoggerFactory.getLogger(Durability.class);

    private interface Step {
        void run(RaftFiles files) throws IOException;
    }

    /** The format that the data directory says it has. */
    public interface Format {
        /** Makes it this release's, durably. It costs nothing once that is so. */
        void raise() throws IOException;
    }

    private final BiConsumer<String, IOException> onFailure;
    private final Format format;
    private final AtomicBoolean watching = new AtomicBoolean();

    private volatile @Nullable RaftFiles opened;
    private volatile @Nullable IOException failure;
    private volatile long truncatedFrom = NO_TRUNCATION;

    // Once the log is open, only the thread that writes it uses this.
    private Set<Path> syncedSegments = Set.of();

    // Guarded by this.
    private @Nullable RaftStorageMetadata syncedVote;
    private @Nullable TermCeiling ceiling;

    /** Tells {@code onFailure} what could not be written, as in "its log", and why. */
    public Durability(BiConsumer<String, IOException> onFailure, Format format) {
        this.onFailure = onFailure;
        this.format = format;
    }

    /** Must come before any entry or snapshot of this release is taken in. */
    public void raiseFormat() throws IOException {
        attempt("its format", files -> format.raise());
    }

    /** Syncs what Ratis has just made, or what a killed process wrote and Ratis now takes to be on disk. */
    public synchronized void open(RaftStorage storage) throws IOException {
        RaftFiles files = RaftFiles.of(storage);
        for (Path segment : RaftFiles.named(files.current(), OPEN_SEGMENT)) {
            Disk.sync(segment);
        }
        syncedVote = storage.getMetadataFile().getMetadata();
        ceiling = new TermCeiling(files);
        ceiling.keepAbove(syncedVote.getTerm());
        for (Path directory : List.of(
                files.current(), files.group(), files.raft(), files.raft().resolveSibling(""))) {
            Disk.sync(directory);
        }
        syncedSegments = Set.of();
        opened = files;
    }

    /** Must come before another node is told anything that rests on this one's term or vote. */
    public void syncVote(RaftServer.Division raft) throws IOException {
        awaitTerm(raft);
        attempt("its vote", files -> syncVote(files, raft.getRaftStorage().getMetadataFile()));
    }

    /**
     * Returns once Ratis has saved its term. A candidate does that without the server's lock, so a request from a later
     * term must wait here, or two threads would write one temporary file, and the earlier term could be left in it.
     */
    public void awaitTerm(RaftServer.Division raft) throws IOException {
        for (long millis = 1; isTermUnsaved(raft); millis = Math.min(2 * millis, LONGEST_POLL_MILLIS)) {
            // Every other change of term is saved under this lock, and no election starts without it.
            synchronized (raft) {
                if (!isElecting(raft) && isTermUnsaved(raft)) {
                    attempt("its vote", files -> {
                        throw notWritten(files.vote());
                    });
                }
            }
            LockSupport.parkNanos(millis * 1_000_000);
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException();
            }
        }
    }

    /** Only its thread shows whether an election is still writing, or has failed to. */
    private static boolean isElecting(RaftServer.Division raft) {
        String name = Pattern.quote(raft.getMemberId() + "-LeaderElection") + "\\d+";
        Thread[] threads = new Thread[2 * raft.getThreadGroup().activeCount() + 16];
        return Arrays.stream(threads, 0, raft.getThreadGroup().enumerate(threads))
                .map(Thread::getName)
                .anyMatch(Pattern.compile(name).asMatchPredicate());
    }

    /** Reads only memory. Ratis is then either writing the term, or has failed to. */
    private static boolean isTermUnsaved(RaftServer.Division raft) throws IOException {
        return raft.getInfo().getCurrentTerm()
                > raft.getRaftStorage().getMetadataFile().getMetadata().getTerm();
    }

    /** A candidate that fails to save its term falls silent for good, so someone must look. This does not block. */
    public void watchVote(RaftServer.Division raft, Executor thread) {
        try {
            if (isTermUnsaved(raft) && watching.compareAndSet(false, true)) {
                thread.execute(() -> {
                    try {
                        syncVote(raft);
                    } catch (IOException e) {
                        LOG.debug("the failure has been reported", e);
                    } finally {
                        watching.set(false);
                    }
                });
            }
        } catch (IOException | RejectedExecutionException e) {
            watching.set(false);
        }
    }

    private synchronized void syncVote(RaftFiles files, RaftStorageMetadataFile saved) throws IOException {
        RaftStorageMetadata vote = saved.getMetadata();
        if (!vote.equals(syncedVote)) {
            Objects.requireNonNull(ceiling).keepAbove(vote.getTerm());
            Disk.sync(files.current());
            syncedVote = vote;
        }
    }

    /** Comes before each flush of the log, and syncs only when its files have changed. */
    public void syncSegments() throws IOException {
        attempt("its log", files -> {
            List<Path> segments = RaftFiles.named(files.current(), Segment.NAME.pattern());
            long truncated = truncatedFrom;
            if (truncated != NO_TRUNCATION) {
                for (Path shortened : RaftFiles.named(files.current(), "log_\\d+-" + (truncated - 1))) {
                    Disk.sync(shortened);
                }
            }
            // A truncation can delete a segment and make another of the same name.
            if (truncated != NO_TRUNCATION || !syncedSegments.containsAll(segments)) {
                for (Path open : RaftFiles.named(files.current(), OPEN_SEGMENT)) {
                    if (Files.isRegularFile(open)) {
                        Preallocation.fill(open);
                    }
                }
                Disk.sync(files.current());
                syncedSegments = Set.copyOf(segments);
            }
        });
    }

    /** Ratis has queued a truncation, which is done by the time that the append which caused it returns. */
    public void truncating(long fromIndex) {
        truncatedFrom = fromIndex;
    }

    public void appended() {
        truncatedFrom = NO_TRUNCATION;
    }

    /** Ratis has just tried to save the configuration at that index. */
    public void syncConfiguration(long index) throws IOException {
        attempt("its members", files -> {
            byte[] bytes =
                    Files.exists(files.configuration()) ? RaftFiles.contents(files.configuration()) : new byte[0];
            if (bytes.length == 0 || LogEntryProto.parseFrom(bytes).getIndex() != index) {
                throw notWritten(files.configuration());
            }
            Disk.sync(files.current());
        });
    }

    /** Saves a snapshot's members ahead of it, which Ratis does last, and frees what failed transfers have left. */
    public void expectSnapshot(LogEntryProto configuration) throws IOException {
        attempt("a snapshot", files -> {
            Disk.deleteTree(files.incomingSnapshots());
            Disk.write(files.receivedConfiguration(), configuration.toByteArray());
        });
    }

    /** Comes before Ratis puts a received snapshot in place of the old ones. */
    public void syncReceivedSnapshot() throws IOException {
        attempt("a snapshot", files -> Disk.syncTree(files.incomingSnapshots()));
    }

    /** Comes after that, and before the log that it covers is deleted. */
    public void syncInstalledSnapshot() throws IOException {
        attempt("a snapshot", files -> Disk.sync(files.group()));
    }

    /** Throws if anything has failed to be written. */
    public void check() throws IOException {
        IOException earlier = failure;
        if (earlier != null) {
            throw new IOException("an earlier write failed", earlier);
        }
    }

    private void attempt(String what, Step step) throws IOException {
        check();
        try {
            step.run(Objects.requireNonNull(opened));
        } catch (ClosedByInterruptException e) {
            // No fault of the disk's: Ratis has ended an election, or is closing.
            throw e;
        } catch (IOException e) {
            failure = e;
            onFailure.accept(what, e);
            throw e;
        }
    }

    /** Ratis keeps the cause to itself. */
    private static IOException notWritten(Path file) throws IOException {
        return new IOException(file + " was not replaced; its disk has "
                + Files.getFileStore(file.resolveSibling("")).getUsableSpace() + " bytes free");
    }
}
