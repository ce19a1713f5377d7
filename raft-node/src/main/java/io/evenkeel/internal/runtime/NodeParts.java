package io.evenkeel.internal.runtime;

import io.evenkeel.client.internal.tls.TlsFiles;
import io.evenkeel.internal.application.NodeContext;
import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.load.Sampler;
import io.evenkeel.internal.membership.MajorityProbe;
import io.evenkeel.internal.membership.MembershipLoop;
import io.evenkeel.internal.metrics.NodeMetrics;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.internal.protocol.membership.NodeRecord;
import io.evenkeel.internal.ratis.files.RaftFiles;
import io.evenkeel.internal.ratis.server.RaftMember;
import io.evenkeel.internal.status.LocalView;
import io.evenkeel.internal.status.NodeState;
import io.evenkeel.internal.storage.DataDirectory;
import io.evenkeel.internal.storage.StartupCheck;
import io.evenkeel.internal.threads.Threads;
import io.evenkeel.internal.transport.Links;
import io.evenkeel.proto.internal.Done;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.v1.ClusterStatus;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parts of one node, opened from the bottom up: storage, network, Raft, membership, application. */
final class NodeParts {
    private static final Logger LOG = LoggerFactory.getLogger(NodeParts.class);

    final NodeConfig config;
    final Timing timing;
    final Threads threads;

    final Sampler sampler;
    private final DataDirectory directory;
    /** This node as its directory last recorded it, perhaps at another address. */
    final Peer lastRan;

    final Peer self;
    final Mailbox mailbox;
    final Network network;
    final RaftMember raft;

    final RaftLeaderRoute route;
    final MembershipLoop membership;
    final LocalView view;
    final NodeMetrics metrics;
    final LocalApplication application;

    NodeParts(NodeBuilder spec, NodeConfig config, Threads threads, Closers closers) throws InterruptedException {
        String id = config.id();
        this.config = config;
        this.threads = threads;
        this.timing = Timing.of(config.failoverTimeout(), config.drainTimeout(), config.maxGrace());
        this.mailbox = new Mailbox(id);
        // These two refuse a bad setting before the data directory is made.
        TlsFiles tls = Network.readTls(config);
        this.sampler = closers.add(new Sampler(config, spec.load, spec.gauges, threads));

        this.directory = closers.add(DataDirectory.open(config.dataDir()));
        StartupCheck startup = StartupCheck.check(directory, id);
        NodeRecord found = startup.record()
                .orElseGet(() -> NodeRecord.fresh(id, config.address().toString()));
        NodeRecord record = found.at(config.address().toString());
        this.lastRan = found.peer();
        this.self = record.peer();

        this.network = Network.open(config, self, tls, threads, closers);
        Links links = network.links();
        if (startup.isDamaged()) {
            setAsideIfOthersWork(startup, new MajorityProbe(config, links));
        }
        this.raft = closers.add(new RaftMember(self, timing, links, threads, mailbox, directory::raiseFormat));

        // The route and the view call back into membership, but not before the node has started.
        this.route = new RaftLeaderRoute(
                self, raft, this::checkRemoval, mailbox, links, Timing.silenceUnder(config.failoverTimeout()));
        this.view = new LocalView(
                NodeState.idle(id, timing, mailbox.view(), "starting"), mailbox.cycles(), this::addOwnDetails);
        this.membership = new MembershipLoop(
                config,
                spec.onFreshPorts,
                directory,
                record,
                raft,
                links,
                network.book(),
                new MembershipReplica(view, mailbox, route),
                threads);
        view.onHealthChange(membership::wake);
        this.metrics = closers.add(new NodeMetrics(id, spec.metrics, view::status));
        this.application =
                new LocalApplication(spec, new NodeContext(config, sampler, threads, mailbox::post), timing, closers);
    }

    /** The next start sets the files aside. If the mark cannot be written, that start finds the difference again. */
    void markDiverged(String why) {
        try {
            new RaftFiles(directory.raft(), network.links().cluster()).markDiverged(why);
        } catch (IOException e) {
            threads.log().warn(LOG, "{}: cannot mark its files as damaged: {}", config.id(), DataDirectory.describe(e));
        }
    }

    /** A node that has failed leaves Raft, so as not to hold the others up. */
    void closeRaft() {
        try {
            raft.close();
        } catch (IOException e) {
            threads.log().debug(LOG, "could not close Raft", e);
        }
    }

    private Done checkRemoval(String id) {
        return membership.checkRemoval(id);
    }

    private void addOwnDetails(ClusterStatus.Builder status) {
        membership.describe(status);
        status.setCluster(network.links().cluster());
        network.certificates().ifPresent(watch -> watch.addTo(status));
        raft.leader().map(Peer::getId).ifPresent(status::setRaftLeader);
    }

    /** Before any port is open: empty nodes would take this one for empty too, and found a cluster with it. */
    private static void setAsideIfOthersWork(StartupCheck startup, MajorityProbe majority) throws InterruptedException {
        if (!majority.isWorking(startup.cluster())) {
            throw majority.answers() ? startup.refusalWithoutLeader() : startup.refusalWithoutMajority();
        }
        startup.setAside();
    }
}
