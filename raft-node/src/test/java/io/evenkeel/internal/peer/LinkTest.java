package io.evenkeel.internal.peer;

import static io.evenkeel.Clusters.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.Test;

class LinkTest {
    @Test
    void aLinkWhosePeerHasLeftIsBrokenBeforeAnyCallFails() throws IOException {
        Server peer = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .build()
                .start();
        ManagedChannel channel = NettyChannelBuilder.forAddress(
                        peer.getListenSockets().get(0))
                .usePlaintext()
                .build();
        Link link = new Link(channel);
        try {
            eventually().until(() -> channel.getState(false) == ConnectivityState.READY);
            assertThat(link.isBroken(Long.MAX_VALUE)).isFalse();
            peer.shutdown();
            eventually().until(() -> link.isBroken(Long.MAX_VALUE));
        } finally {
            link.close();
            peer.shutdownNow();
        }
    }
}
