package io.evenkeel.internal.ratis.server;

import static io.evenkeel.Clusters.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.internal.protocol.membership.NodeRecord;
import io.evenkeel.internal.storage.DataDirectory;
import io.evenkeel.internal.storage.StartupCheck;
import io.evenkeel.internal.threads.Threads;
import io.evenkeel.internal.transport.AddressBook;
import io.evenkeel.internal.transport.Links;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Cycle;
import io.evenkeel.proto.internal.Declare;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Expire;
import io.evenkeel.proto.internal.JobOffer;
import io.evenkeel.proto.internal.Offer;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Outcomes;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Place;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.proto.internal.SetMembers;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.version.Versions;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The real Raft server and storage of a node {@code n1}, with no port and no core: it logs only what a test says. */
public final class LoneMember implements AutoCloseable {
    private static final Duration LEASE = Duration.ofSeconds(2);

    private final DataDirectory directory;
    private final EventLoopGroup loop;
    private final Links links;
    private final RaftMember raft;
    private volatile ClusterView view;
    private volatile String failure = "";
    /** Runs on the thread that has met the failure. */
    volatile Runnable onFailure = () -> {};

    public LoneMember(Path path) throws IOException {
        this(path, Integer.MAX_VALUE);
    }

    /** Goes on with an import only until the replica has loaded or applied so many snapshots and entries. */
    public LoneMember(Path path, int limit) throws IOException {
        AtomicInteger applied = new AtomicInteger();
        directory = DataDirectory.open(path);
        StartupCheck startup = StartupCheck.check(directory, "n1");
        assertThat(startup.isDamaged()).isFalse();
        NodeRecord record = startup.record().orElseGet(LoneMember::founder);
        Threads threads = new Threads("n1");
        loop = threads.eventLoop("raft-io");
        links = new Links(record.peer(), new AddressBook(), null, loop, threads, LEASE);
        raft = new RaftMember(
                record.peer(),
                Timing.of(LEASE, LEASE, Duration.ZERO),
                links,
                threads,
                new RaftEvents() {
                    @Override
                    public void applied(ClusterView next) {
                        view = next;
                        applied.incrementAndGet();
                    }

                    @Override
                    public void changed() {}

                    @Override
                    public void failed(String why, Throwable cause) {
                        failure = why;
                        onFailure.run();
                    }
                },
                directory::raiseFormat);
        raft.load(directory.raft(), record.cluster(), record.founders());
        directory.write(record);
        raft.open(record.cluster());
        eventually().until(() -> {
            if (applied.get() >= limit) {
                return true;
            }
            raft.continueImport();
            return raft.view().leading();
        });
    }

    private static NodeRecord founder() {
        NodeRecord fresh = NodeRecord.fresh("n1", "127.0.0.1:1");
        return fresh.in(UUID.randomUUID().toString(), List.of(fresh.peer()), fresh.origin());
    }

    public ClusterView view() {
        return Objects.requireNonNull(view);
    }

    String failure() {
        return failure;
    }

    /** Goes round the checks of the Raft leader's writer. */
    CompletableFuture<Outcomes> append(Entry entry) {
        return raft.requests().append(entry);
    }

    /** Puts members into the replicated state; Raft itself keeps its one. */
    public void imagineMembers(int count, String prefix) {
        List<Peer> members = IntStream.rangeClosed(1, count)
                .mapToObj(number ->
                        NodeRecord.fresh(prefix + number, "127.0.0.1:1").peer())
                .toList();
        accepted(submit(
                Command.newBuilder().setSetMembers(SetMembers.newBuilder().addAllMembers(members))));
    }

    /** Each adds a record to the history. */
    public void grants(int count) {
        Peer holder = view().members().get(0).peer();
        for (int i = 0; i < count; i++) {
            ClusterView before = view();
            Entry.Builder entry = Entry.newBuilder();
            if (before.ranking().isEmpty()) {
                entry.addCommandsBuilder().setDeclare(Declare.newBuilder().setPeer(holder));
                entry.addCommandsBuilder()
                        .setOffer(Offer.newBuilder()
                                .setNode(holder.getId())
                                .setSerial(1)
                                .addOffered(JobOffer.newBuilder().setJob(Jobs.DEFAULT)));
            }
            before.sessions()
                    .forEach(session -> entry.addCommandsBuilder()
                            .setExpire(Expire.newBuilder()
                                    .setSession(session.getId())
                                    .setStamp(session.getStamp())));
            accepted(submit(entry.addCommands(Command.newBuilder().setPlace(Place.getDefaultInstance()))));
        }
    }

    /** Up to 200 entries at once, each with a sample of every member: a load, or that problem if it is not empty. */
    public void cycles(int count, String problem) {
        Sample.Builder sample = problem.isEmpty()
                ? Sample.newBuilder().setLoad(10.5)
                : Sample.newBuilder().setProblem(problem);
        List<Sample> samples = view().members().stream()
                .map(member -> sample.setNode(member.peer().getId()).build())
                .toList();
        LongStream.rangeClosed(view().cycle() + 1, view().cycle() + count)
                .mapToObj(number -> submit(Command.newBuilder()
                        .setCycle(Cycle.newBuilder()
                                .setNumber(number)
                                .setElapsedMillis(1_000)
                                .addAllSamples(samples))))
                .toList()
                .forEach(LoneMember::accepted);
    }

    private CompletableFuture<Outcomes> submit(Command.Builder command) {
        return submit(Entry.newBuilder().addCommands(command));
    }

    private CompletableFuture<Outcomes> submit(Entry.Builder entry) {
        return raft.requests().append(entry.setVersion(Versions.CURRENT).build());
    }

    private static void accepted(CompletableFuture<Outcomes> reply) {
        assertThat(reply.orTimeout(60, TimeUnit.SECONDS).join().getOutcomesList())
                .containsOnly(Outcome.getDefaultInstance());
    }

    @Override
    public void close() throws IOException {
        raft.close();
        links.close();
        loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
        directory.close();
    }
}
