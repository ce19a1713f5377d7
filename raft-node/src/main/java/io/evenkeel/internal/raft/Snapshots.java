package io.evenkeel.internal.raft;

import io.evenkeel.state.ClusterState;
import io.evenkeel.state.SnapshotException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.util.AtomicFileOutputStream;
import org.apache.ratis.util.MD5FileUtil;

/** A snapshot as Ratis wants it on disk: one file, with its MD5 beside it for the transfer to a follower. */
final class Snapshots {
    private Snapshots() {}

    static SingleFileSnapshotInfo write(File file, TermIndex last, ClusterState state) throws IOException {
        AtomicFileOutputStream out = new AtomicFileOutputStream(file);
        try {
            out.write(state.snapshot());
        } catch (IOException e) {
            out.abort();
            throw e;
        }
        out.close();
        return new SingleFileSnapshotInfo(
                new FileInfo(file.toPath(), MD5FileUtil.computeAndSaveMd5ForFile(file)), last);
    }

    static ClusterState read(Path file) throws IOException {
        try {
            return ClusterState.restore(Files.readAllBytes(file));
        } catch (SnapshotException e) {
            throw new IOException(file + ": " + e.getMessage(), e);
        }
    }
}
