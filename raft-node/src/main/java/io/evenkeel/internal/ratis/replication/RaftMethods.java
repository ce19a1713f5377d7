package io.evenkeel.internal.ratis.replication;

import io.evenkeel.internal.transport.Replies;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.thirdparty.com.google.protobuf.InvalidProtocolBufferException;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.apache.ratis.thirdparty.com.google.protobuf.Parser;

/** Raft's four calls as gRPC methods. The messages are Ratis's own, whose protobuf runtime is shaded. */
final class RaftMethods {
    static final String SERVICE = "evenkeel.internal.Raft";
    static final MethodDescriptor<RequestVoteRequestProto, RequestVoteReplyProto> VOTE =
            method("RequestVote", RequestVoteRequestProto.parser(), RequestVoteReplyProto.parser());
    static final MethodDescriptor<AppendEntriesRequestProto, AppendEntriesReplyProto> APPEND =
            method("AppendEntries", AppendEntriesRequestProto.parser(), AppendEntriesReplyProto.parser()).toBuilder()
                    .setType(MethodDescriptor.MethodType.BIDI_STREAMING)
                    .build();
    static final MethodDescriptor<InstallSnapshotRequestProto, InstallSnapshotReplyProto> SNAPSHOT =
            method("InstallSnapshot", InstallSnapshotRequestProto.parser(), InstallSnapshotReplyProto.parser());
    static final MethodDescriptor<StartLeaderElectionRequestProto, StartLeaderElectionReplyProto> ELECT =
            method("StartElection", StartLeaderElectionRequestProto.parser(), StartLeaderElectionReplyProto.parser());

    private RaftMethods() {}

    private static <Q extends MessageLite, A extends MessageLite> MethodDescriptor<Q, A> method(
            String name, Parser<Q> request, Parser<A> answer) {
        return MethodDescriptor.newBuilder(new Codec<>(request), new Codec<>(answer))
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName(MethodDescriptor.generateFullMethodName(SERVICE, name))
                .build();
    }

    private record Codec<T extends MessageLite>(Parser<T> parser) implements MethodDescriptor.Marshaller<T> {
        @Override
        public InputStream stream(T message) {
            return new ByteArrayInputStream(message.toByteArray());
        }

        @Override
        public T parse(InputStream bytes) {
            try {
                return parser.parseFrom(bytes);
            } catch (InvalidProtocolBufferException e) {
                throw Replies.refusal(Status.INVALID_ARGUMENT, "not a Raft message: " + e.getMessage());
            }
        }
    }
}
