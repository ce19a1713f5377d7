package io.evenkeel.internal.application.participant;

import io.evenkeel.internal.application.Application;
import io.evenkeel.internal.application.LeaseHandle;
import io.evenkeel.internal.application.NodeContext;
import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.config.NodeSettings;
import io.evenkeel.internal.protocol.core.Core;
import io.evenkeel.internal.threads.Log;
import io.evenkeel.proto.v1.ParticipateRequest;
import io.evenkeel.proto.v1.ParticipateResponse;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.job.Jobs;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's one slot for a participant. The core's thread and the API's meet here, so this object's lock guards the
 * whole package, and nothing blocks under it.
 */
public final class ParticipantSlot implements Application {
    private static final Logger LOG = LoggerFactory.getLogger(ParticipantSlot.class);
    private static final String ABSENT = "no participant is attached";

    private final NodeConfig config;
    private final Log log;
    private final NodeContext node;
    private final Set<String> jobs;
    private final OtherParticipants others;
    private volatile @Nullable Participant participant;
    private volatile String veto;
    /** The latest turn at each job, until it is over. */
    private final Map<String, ParticipantTurn> turns = new HashMap<>();

    private boolean leaving;
    private boolean closed;

    public ParticipantSlot(NodeContext node) {
        this.config = node.config();
        this.log = node.threads().log();
        this.node = node;
        String mode = config.settings().get(NodeSettings.PARTICIPANT);
        Set<String> listed =
                config.jobs().isEmpty() ? Set.of(Jobs.DEFAULT) : config.jobs().keySet();
        this.jobs = mode.equals("off") ? Set.of() : listed;
        this.others = new OtherParticipants(config.id(), jobs);
        this.veto = mode.equals("required") ? ABSENT : "";
        node.sampler().prefer(this::reportedLoad);
    }

    /** Admits a caller whose messages arrive on {@code loop}, or ends its stream with the reason why not. */
    public synchronized StreamObserver<ParticipateRequest> attach(
            StreamObserver<ParticipateResponse> stream, ScheduledExecutorService loop) {
        Participant caller = new Participant(this, stream);
        if (jobs.isEmpty()) {
            caller.end(Status.FAILED_PRECONDITION.withDescription(
                    config.id() + " takes no participant; start it with participant=optional or required"));
        } else if (closed) {
            caller.end(closing());
        } else if (participant != null) {
            caller.end(Status.ALREADY_EXISTS.withDescription(config.id() + " already has a participant"));
        } else {
            participant = caller;
            leaving = false;
            caller.welcome(config, loop);
            log.info(LOG, "{}: a participant has attached", config.id());
            setVeto("");
            turns.values().forEach(turn -> turn.offerTo(caller));
        }
        return caller;
    }

    @Override
    public synchronized Work begin(LeaseHandle handle) {
        ParticipantTurn begun = new ParticipantTurn(handle, this, node.sampler());
        turns.put(handle.job(), begun);
        if (participant != null && !leaving) {
            begun.offerTo(participant);
        }
        return begun;
    }

    /** The jobs whose turns a participant is given; none if the node takes no participant. */
    public Set<String> jobs() {
        return jobs;
    }

    /** Called on the core's thread, before each of its steps. */
    public void step(Core core, ClusterView view) {
        boolean attached = participant != null;
        core.setHasParticipant(attached);
        if (attached || !veto.isEmpty()) {
            others.reclaimJobs(core.jobs());
        } else {
            others.yieldJobs(core.jobs(), view);
        }
    }

    /** Why the node may lead nothing; empty if it may. */
    public String veto() {
        return veto;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (participant != null) {
            participant.end(closing());
        }
    }

    /** The latest turn at that job, if it was given to that participant. With only one job, it needs no name. */
    Optional<ParticipantTurn> turnOf(Participant caller, String job) {
        String only = jobs.size() == 1 ? jobs.iterator().next() : Jobs.DEFAULT;
        return Optional.ofNullable(turns.get(job.isEmpty() ? only : job)).filter(turn -> turn.belongsTo(caller));
    }

    List<ParticipantTurn> turnsOf(Participant caller) {
        return turns.values().stream().filter(turn -> turn.belongsTo(caller)).toList();
    }

    /** The turn is revoked, and none of its work runs. */
    void forget(ParticipantTurn turn) {
        turns.remove(turn.job(), turn);
        dismissIfDone();
    }

    void leave() {
        leaving = true;
        setVeto("its participant is leaving");
        dismissIfDone();
    }

    /** Lets a participant that is leaving go, once it has nothing more to hear or confirm. */
    private void dismissIfDone() {
        Participant present = participant;
        if (leaving && present != null && turns.values().stream().noneMatch(turn -> turn.belongsTo(present))) {
            present.end(Status.OK);
        }
    }

    void detach(Participant caller, Status why) {
        if (!caller.equals(participant)) {
            return;
        }
        participant = null;
        List<ParticipantTurn> running =
                turnsOf(caller).stream().filter(turn -> !turn.hasStopped()).toList();
        running.forEach(ParticipantTurn::abandon);
        if (!running.isEmpty()) {
            log.warn(LOG, "{}: lost its participant ({}); the lease is left to run out", config.id(), describe(why));
        } else if (!closed) {
            log.info(LOG, "{}: its participant has gone ({})", config.id(), describe(why));
        }
        setVeto(ABSENT);
    }

    private OptionalDouble reportedLoad() {
        Participant present = participant;
        return present == null ? OptionalDouble.empty() : present.load(System.nanoTime());
    }

    private void setVeto(String why) {
        veto = why;
        node.wakeCore();
    }

    private static String describe(Status why) {
        return why.getDescription() == null ? "it left" : why.getDescription();
    }

    private static Status closing() {
        return Status.UNAVAILABLE.withDescription("the node is closing");
    }
}
