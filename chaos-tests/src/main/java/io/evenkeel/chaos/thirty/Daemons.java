package io.evenkeel.chaos.thirty;

import io.evenkeel.chaos.process.Checkout;
import io.evenkeel.chaos.process.Child;
import io.evenkeel.chaos.process.Signal;
import io.evenkeel.cli.demo.LoopbackMembers;
import io.evenkeel.proto.v1.AdminServiceGrpc;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.GetHistoryRequest;
import io.evenkeel.proto.v1.GetLeaderRequest;
import io.evenkeel.proto.v1.GetStatusRequest;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.proto.v1.LeaderServiceGrpc;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Some {@code ./evenkeel serve} processes on loopback, and what an operator can ask of them. */
final class Daemons implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Path directory;
    private final boolean loadFromFiles;
    private final LoopbackMembers members;
    private final NavigableMap<String, Child> running = new ConcurrentSkipListMap<>();
    private final Map<String, ManagedChannel> channels = new ConcurrentHashMap<>();

    Daemons(Path directory, boolean loadFromFiles) throws IOException {
        this.directory = Files.createDirectories(directory);
        this.loadFromFiles = loadFromFiles;
        this.members = new LoopbackMembers(directory);
    }

    static List<String> ids(int count) {
        return IntStream.rangeClosed(1, count).mapToObj("n%02d"::formatted).toList();
    }

    List<String> running() {
        return List.copyOf(running.keySet());
    }

    void start(String id, List<String> listed) throws IOException {
        List<String> command = new ArrayList<>(List.of(Checkout.launcher(), "serve"));
        command.addAll(members.flags(id, listed));
        if (loadFromFiles) {
            command.addAll(List.of("--set", "load.source=file", "--set", "load.file=" + setLoad(id, 30)));
        }
        running.put(id, Child.start(command, directory.resolve(id + ".log"), line -> {}));
    }

    Path setLoad(String id, int load) throws IOException {
        Path draft = Files.writeString(directory.resolve("load.tmp"), String.valueOf(load));
        return Files.move(draft, directory.resolve(id + ".load"), StandardCopyOption.ATOMIC_MOVE);
    }

    void kill(List<String> ids) {
        List<Child> doomed = ids.stream().map(running::remove).toList();
        doomed.forEach(child -> child.signal(Signal.KILL));
        doomed.forEach(Child::close);
        ids.forEach(this::disconnect);
    }

    AdminServiceGrpc.AdminServiceBlockingStub admin(String id) {
        return AdminServiceGrpc.newBlockingStub(channel(id)).withDeadlineAfter(30, TimeUnit.SECONDS);
    }

    ClusterStatus status(String id) {
        return admin(id).getStatus(GetStatusRequest.getDefaultInstance());
    }

    List<HistoryRecord> history(String id) {
        return admin(id).getHistory(GetHistoryRequest.getDefaultInstance()).getRecordsList();
    }

    /** Empty if that node does not answer, or knows no leader. */
    Optional<LeaderInfo> leaderKnownTo(String id) {
        try {
            return Optional.of(LeaderServiceGrpc.newBlockingStub(channel(id))
                            .withDeadlineAfter(5, TimeUnit.SECONDS)
                            .getLeader(GetLeaderRequest.getDefaultInstance()))
                    .filter(LeaderInfo::hasLeader);
        } catch (StatusRuntimeException e) {
            channel(id).resetConnectBackoff();
            return Optional.empty();
        }
    }

    LeaderInfo awaitLeader(String witness, long tokenAbove, Duration poll) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (System.nanoTime() - deadline < 0) {
            Optional<LeaderInfo> leader = leaderKnownTo(witness).filter(info -> info.getToken() > tokenAbove);
            if (leader.isPresent()) {
                return leader.get();
            }
            Thread.sleep(poll.toMillis());
        }
        throw new IllegalStateException(witness + " heard of no leader; the logs are in " + directory);
    }

    /** Waits until every running node knows a leader, and returns the last answer. */
    LeaderInfo awaitAll() throws InterruptedException {
        LeaderInfo leader = LeaderInfo.getDefaultInstance();
        for (String id : running()) {
            leader = awaitLeader(id, 0, Duration.ofMillis(200));
        }
        return leader;
    }

    /** Of all the nodes together. */
    Duration cpuTime() {
        return running.values().stream()
                .flatMap(child ->
                        ProcessHandle.of(child.pid())
                                .flatMap(process -> process.info().totalCpuDuration())
                                .stream())
                .reduce(Duration.ZERO, Duration::plus);
    }

    long largestDirectoryBytes() throws IOException {
        long largest = 0;
        for (String id : running()) {
            try (Stream<Path> files = Files.walk(members.dataDir(id))) {
                largest = Math.max(
                        largest, files.mapToLong(file -> file.toFile().length()).sum());
            }
        }
        return largest;
    }

    private ManagedChannel channel(String id) {
        return channels.computeIfAbsent(
                id,
                key -> Grpc.newChannelBuilder(members.address(id).toString(), InsecureChannelCredentials.create())
                        .build());
    }

    private void disconnect(String id) {
        Optional.ofNullable(channels.remove(id)).ifPresent(ManagedChannel::shutdownNow);
    }

    @Override
    public void close() {
        kill(running());
    }
}
