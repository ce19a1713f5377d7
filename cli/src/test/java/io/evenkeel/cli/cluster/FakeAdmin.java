package io.evenkeel.cli.cluster;

import io.evenkeel.proto.v1.AdminServiceGrpc;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.GetStatusRequest;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.TransferRequest;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** An admin service that fails in the ways that a real node rarely does on demand. */
final class FakeAdmin extends AdminServiceGrpc.AdminServiceImplBase implements AutoCloseable {
    final AtomicInteger transfers = new AtomicInteger();
    volatile ClusterStatus status;
    volatile boolean frozen;
    volatile BooleanSupplier leads = () -> true;

    /** Null for no answer at all. */
    volatile Status transferResult = Status.OK;

    private final Server server;
    private final String address;

    FakeAdmin(String id) throws IOException {
        status = ClusterStatus.newBuilder().setNode(id).build();
        server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .addService(this)
                .build()
                .start();
        address = "127.0.0.1:" + server.getPort();
    }

    String address() {
        return address;
    }

    @Override
    public void getStatus(GetStatusRequest request, StreamObserver<ClusterStatus> reply) {
        if (!leads.getAsBoolean()) {
            reply.onError(Status.ABORTED.asException());
        } else if (!frozen) {
            reply.onNext(status);
            reply.onCompleted();
        }
    }

    /** Sends the cycles that the caller lacks, and then nothing, as a node that has frozen would. */
    @Override
    public void watchStatus(GetStatusRequest request, StreamObserver<ClusterStatus> stream) {
        for (long cycle = request.getAfterCycle() + 1; cycle <= status.getCycle(); cycle++) {
            stream.onNext(status.toBuilder().setCycle(cycle).build());
        }
    }

    @Override
    public void transfer(TransferRequest request, StreamObserver<HistoryRecord> reply) {
        transfers.incrementAndGet();
        if (transferResult != null && transferResult.isOk()) {
            reply.onNext(HistoryRecord.newBuilder().setTo(request.getTo()).build());
            reply.onCompleted();
        } else if (transferResult != null) {
            reply.onError(transferResult.asException());
        }
    }

    @Override
    public void close() throws InterruptedException {
        server.shutdownNow().awaitTermination();
    }
}
