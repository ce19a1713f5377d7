package io.evenkeel.internal.runtime;

import com.codahale.metrics.MetricRegistry;
import io.evenkeel.EvenkeelException;
import io.evenkeel.client.internal.tls.NotValidYetException;
import io.evenkeel.client.internal.tls.TlsFiles;
import io.evenkeel.internal.application.ApplicationContext;
import io.evenkeel.internal.application.Eligibility;
import io.evenkeel.internal.application.OfferedJobs;
import io.evenkeel.internal.application.participant.Participation;
import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.config.NodeSettings;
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
import io.evenkeel.internal.transport.AddressBook;
import io.evenkeel.internal.transport.CertificateWatch;
import io.evenkeel.internal.transport.Links;
import io.evenkeel.proto.internal.Done;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.state.settings.SettingException;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The pieces of one node, made in the order in which they depend on each other. No port is open yet. */
final class NodeParts {
    private static final Logger LOG = LoggerFactory.getLogger(NodeParts.class);

    final NodeConfig config;
    final Timing timing;
    final Threads threads;
    final @Nullable TlsFiles tls;
    final Optional<CertificateWatch> certificates;
    final Sampler sampler;
    final DataDirectory directory;
    /** This node as its directory last recorded it, perhaps at another address. */
    final Peer lastRan;

    final Peer self;
    final Mailbox mailbox;
    final AddressBook book = new AddressBook();
    final EventLoopGroup raftLoop;
    final Links links;
    final RaftMember raft;

    final RaftLeaderRoute route;
    final MembershipLoop membership;
    final LocalView view;
    final NodeMetrics metrics;
    final ApplicationContext context;
    final Participation participation;
    final OfferedJobs jobs;
    private final @Nullable Eligibility eligibility;

    NodeParts(NodeBuilder spec, NodeConfig config, Threads threads, Closers closers) throws InterruptedException {
        String id = config.id();
        this.config = config;
        this.threads = threads;
        this.timing = Timing.of(config.failoverTimeout(), config.drainTimeout(), config.maxGrace());
        this.tls = config.tlsDir().map(dir -> tlsFiles(dir, id)).orElse(null);
        this.certificates =
                Optional.ofNullable(tls).map(files -> closers.add(new CertificateWatch(id, files, threads)));
        this.sampler = closers.add(new Sampler(config, spec.load, spec.gauges, threads));

        this.directory = closers.add(DataDirectory.open(config.dataDir()));
        StartupCheck startup = StartupCheck.check(directory, id);
        NodeRecord found = startup.record()
                .orElseGet(() -> NodeRecord.fresh(id, config.address().toString()));
        NodeRecord record = found.at(config.address().toString());
        this.lastRan = found.peer();
        this.self = record.peer();

        this.mailbox = new Mailbox(id);
        this.context = new ApplicationContext(config, sampler, threads, mailbox::post);
        this.participation = new Participation(context);
        this.raftLoop = closers.addLoop(threads.eventLoop("raft-io"));
        this.links = closers.add(new Links(self, book, tls, raftLoop, threads, config.failoverTimeout()));
        if (startup.isDamaged()) {
            // Before any port is open: empty nodes would take this one for empty too, and found a cluster with it.
            MajorityProbe majority = new MajorityProbe(config, links);
            if (!majority.isWorking(startup.cluster())) {
                throw majority.answers() ? startup.refusalWithoutLeader() : startup.refusalWithoutMajority();
            }
            startup.setAside();
        }
        this.raft = closers.add(new RaftMember(self, timing, links, threads, mailbox, directory::raiseFormat));

        this.route = new RaftLeaderRoute(self, raft, this::checkRemoval, mailbox, links, config.failoverTimeout());
        this.view = new LocalView(
                NodeState.idle(id, timing, mailbox.view(), "starting"), mailbox.cycles(), this::addOwnDetails);
        this.membership = new MembershipLoop(
                config,
                spec.onFreshPorts,
                directory,
                record,
                raft,
                links,
                book,
                new MembershipReplica(view, mailbox, route),
                threads);
        this.metrics = closers.add(
                new NodeMetrics(id, Objects.requireNonNullElseGet(spec.metrics, MetricRegistry::new), view::status));
        this.jobs = closers.add(new OfferedJobs(context, Duration.ofNanos(timing.closeNanos())));
        closers.add(participation);
        Duration beat = Duration.ofNanos(timing.heartbeatNanos());
        this.eligibility = spec.eligibleWhen == null
                ? null
                : closers.add(new Eligibility(spec.eligibleWhen, beat, threads, mailbox::changed));
    }

    /** Why this node may lead nothing just now; empty if it may. */
    String veto() {
        String why = participation.veto();
        return why.isEmpty() && eligibility != null ? eligibility.veto() : why;
    }

    /** The next start sets the files aside. If the mark cannot be written, that start finds the difference again. */
    void markDiverged(String why) {
        try {
            new RaftFiles(directory.raft(), links.cluster()).markDiverged(why);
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
        status.setCluster(links.cluster());
        certificates.ifPresent(watch -> watch.addTo(status));
        raft.leader().map(Peer::getId).ifPresent(status::setRaftLeader);
    }

    private static TlsFiles tlsFiles(Path dir, String id) {
        try {
            return TlsFiles.forNode(dir, id);
        } catch (NotValidYetException e) {
            throw new EvenkeelException(String.valueOf(e.getMessage()), e);
        } catch (IllegalArgumentException e) {
            throw new SettingException(NodeSettings.TLS_DIR.key(), String.valueOf(e.getMessage()));
        }
    }
}
