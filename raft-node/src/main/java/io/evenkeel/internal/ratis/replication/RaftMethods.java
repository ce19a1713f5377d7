package io.evenkeel.internal.ratis.replication;

import io.evenkeel.internal.transport.Replies;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.apache.ratis.thirdparty.com.google.protobuf.Parser;
import org.jspecify.annotations.Nullable;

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

    /** Remembers the last small message that it coded, since on a quiet log the next is the same. */
    private static final class Codec<T extends MessageLite> implements MethodDescriptor.Marshaller<T> {
        private static final int MAX_KEPT_BYTES = 4_096;

        @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
        private record Coded<T>(T message, byte[] bytes) {}

        private final Parser<T> parser;
        private volatile @Nullable Coded<T> last;

        Codec(Parser<T> parser) {
            this.parser = parser;
        }

        @Override
        @SuppressWarnings("ReferenceEquality") // Comparing fields would cost as much as writing them.
        public InputStream stream(T message) {
            Coded<T> known = last;
            return new ByteArrayInputStream(
                    (known != null && known.message() == message ? known : keep(message, message.toByteArray()))
                            .bytes());
        }

        @Override
        public T parse(InputStream stream) {
            try {
                byte[] bytes = stream.readAllBytes();
                Coded<T> known = last;
                return (known != null && Arrays.equals(known.bytes(), bytes)
                                ? known
                                : keep(parser.parseFrom(bytes), bytes))
                        .message();
            } catch (IOException e) {
                throw Replies.refusal(Status.INVALID_ARGUMENT, "not a Raft message: " + e.getMessage());
            }
        }

        private Coded<T> keep(T message, byte[] bytes) {
            Coded<T> coded = new Coded<>(message, bytes);
            last = bytes.length <= MAX_KEPT_BYTES ? coded : null;
            return coded;
        }
    }
}
