package io.evenkeel.security;

import io.evenkeel.internal.transport.PeerNames;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.HelloRequest;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerServiceGrpc;
import io.evenkeel.proto.internal.Proposal;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.function.Consumer;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;

/** Calls as one node makes them to another, with whatever names a test puts in them. */
final class PeerCalls {
    private static final MethodDescriptor.Marshaller<InputStream> BYTES = new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(InputStream message) {
            return message;
        }

        @Override
        public InputStream parse(InputStream message) {
            return InputStream.nullInputStream();
        }
    };

    private PeerCalls() {}

    static Consumer<Channel> between(Peer from, Peer to, String cluster, Consumer<Channel> call) {
        Metadata headers = new Metadata();
        headers.put(header("from"), PeerNames.of(from));
        headers.put(header("from-address"), from.getAddress());
        headers.put(header("to"), PeerNames.of(to));
        headers.put(header("cluster-id"), cluster);
        return channel ->
                call.accept(ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(headers)));
    }

    static HelloReply hello(Channel channel) {
        return PeerServiceGrpc.newBlockingStub(channel).hello(HelloRequest.getDefaultInstance());
    }

    static Consumer<Channel> propose(Command.Builder command) {
        Proposal proposal = Proposal.newBuilder().addCommands(command).build();
        return channel -> PeerServiceGrpc.newBlockingStub(channel).propose(proposal);
    }

    /** One request on the stream that witnesses and samples use. */
    static void exchange(Channel channel) {
        raw(PeerServiceGrpc.getExchangeMethod().getFullMethodName(), new byte[0])
                .accept(channel);
    }

    static Consumer<Channel> voteFor(Peer candidate) {
        RequestVoteRequestProto request = RequestVoteRequestProto.newBuilder()
                .setServerRequest(RaftRpcRequestProto.newBuilder()
                        .setRequestorId(ByteString.copyFromUtf8(PeerNames.of(candidate))))
                .build();
        return raw("evenkeel.internal.Raft/RequestVote", request.toByteArray());
    }

    static Consumer<Channel> raw(String method, byte[] request) {
        MethodDescriptor<InputStream, InputStream> descriptor = MethodDescriptor.newBuilder(BYTES, BYTES)
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName(method)
                .build();
        return channel -> ClientCalls.blockingUnaryCall(
                channel, descriptor, CallOptions.DEFAULT, new ByteArrayInputStream(request));
    }

    private static Metadata.Key<String> header(String name) {
        return Metadata.Key.of("evenkeel-" + name, Metadata.ASCII_STRING_MARSHALLER);
    }
}
