package io.evenkeel.internal.ratis.replication;

import io.evenkeel.state.ClusterState;
import java.util.List;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.FileChunkProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StateMachineLogEntryProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.util.MD5FileUtil;
import org.apache.ratis.util.ProtoUtils;

/** What member "a" might send to member "b" of a {@link Rig}. */
final class Requests {
    private static final RaftRpcRequestProto HEADER = RaftRpcRequestProto.newBuilder()
            .setRequestorId(ByteString.copyFromUtf8("a"))
            .setReplyId(ByteString.copyFromUtf8("b"))
            .build();

    private Requests() {}

    static LogEntryProto entry(long term, long index) {
        return LogEntryProto.newBuilder()
                .setTerm(term)
                .setIndex(index)
                .setStateMachineLogEntry(StateMachineLogEntryProto.newBuilder()
                        .setClientId(ClientId.randomId().toByteString()))
                .build();
    }

    static LogEntryProto members(long term, long index, String ids) {
        return LogEntryProto.newBuilder()
                .setTerm(term)
                .setIndex(index)
                .setConfigurationEntry(
                        RaftConfigurationProto.newBuilder().addAllPeers(ProtoUtils.toRaftPeerProtos(Rig.peers(ids))))
                .build();
    }

    /** Commits nothing. The entry before these is of the same term. */
    static AppendEntriesRequestProto append(LogEntryProto... entries) {
        AppendEntriesRequestProto.Builder request = AppendEntriesRequestProto.newBuilder()
                .setServerRequest(HEADER)
                .setLeaderTerm(entries[0].getTerm())
                .setLeaderCommit(RaftLog.INVALID_LOG_INDEX)
                .addAllEntries(List.of(entries));
        if (entries[0].getIndex() > 0) {
            request.setPreviousLog(TermIndex.valueOf(entries[0].getTerm(), entries[0].getIndex() - 1)
                    .toProto());
        }
        return request.build();
    }

    /** A whole snapshot in one chunk. */
    static InstallSnapshotRequestProto snapshot(long term, long index, String members) {
        byte[] state = new ClusterState().snapshot();
        return InstallSnapshotRequestProto.newBuilder()
                .setServerRequest(HEADER)
                .setLeaderTerm(term)
                .setLastRaftConfigurationLogEntryProto(members(0, index, members))
                .setSnapshotChunk(InstallSnapshotRequestProto.SnapshotChunkProto.newBuilder()
                        .setRequestId("only")
                        .setTermIndex(TermIndex.valueOf(term, index).toProto())
                        .setDone(true)
                        .addFileChunks(FileChunkProto.newBuilder()
                                .setFilename("sm/snapshot." + term + "_" + index)
                                .setData(ByteString.copyFrom(state))
                                .setFileDigest(
                                        ByteString.copyFrom(MD5FileUtil.newMD5().digest(state)))
                                .setDone(true)))
                .build();
    }

    static RequestVoteRequestProto vote(long term) {
        return RequestVoteRequestProto.newBuilder()
                .setServerRequest(HEADER)
                .setCandidateTerm(term)
                .build();
    }
}
