package io.evenkeel.internal.ratis.files;

import io.evenkeel.internal.disk.Disk;
import io.evenkeel.state.ClusterState;
import io.evenkeel.state.SnapshotException;
import io.evenkeel.state.format1.ImportingState;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.ratis.io.MD5Hash;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.util.MD5FileUtil;

/** A snapshot as Ratis wants it on disk: one file, with its MD5 beside it for the transfer to a follower. */
public final class Snapshots {
    private Snapshots() {}

    public static SingleFileSnapshotInfo write(Path file, TermIndex last, ClusterState state) throws IOException {
        Disk.write(file, state.snapshot());
        return new SingleFileSnapshotInfo(new FileInfo(file, writeMd5(file)), last);
    }

    /** A snapshot from a newer release is no damage, and throws an {@link IOException}. */
    public static ImportingState read(Path file) throws IOException, Damage {
        try {
            return ImportingState.restore(RaftFiles.contents(file));
        } catch (SnapshotException e) {
            if (e.isFromNewerRelease()) {
                throw new IOException(file + ": " + e.getMessage());
            }
            throw new Damage(file, "cannot be restored (" + e.getMessage() + ")");
        }
    }

    static TermIndex endOf(Path file) {
        return SimpleStateMachineStorage.getTermIndexFromSnapshotFile(file.toFile());
    }

    static Path md5Of(Path file) {
        return MD5FileUtil.getDigestFileForFile(file.toFile()).toPath();
    }

    static MD5Hash writeMd5(Path file) throws IOException {
        MD5Hash md5 = hash(file);
        Disk.write(md5Of(file), line(file, md5));
        return md5;
    }

    /** A missing MD5 is no damage: the node died just after it wrote the snapshot, which has a checksum of its own. */
    static void checkMd5(Path file) throws IOException, Damage {
        Path md5 = md5Of(file);
        if (Files.exists(md5) && !Arrays.equals(RaftFiles.contents(md5), line(file, hash(file)))) {
            throw new Damage(md5, "does not match its snapshot");
        }
    }

    // Ratis's own method maps the file, which holds its blocks until some later garbage collection.
    private static MD5Hash hash(Path file) throws IOException {
        return MD5Hash.newInstance(MD5FileUtil.newMD5().digest(RaftFiles.contents(file)));
    }

    private static byte[] line(Path file, MD5Hash md5) {
        return (md5 + " *" + file.getFileName() + "\n").getBytes(StandardCharsets.UTF_8);
    }
}
