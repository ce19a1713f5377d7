package io.evenkeel.state.session;

import io.evenkeel.proto.internal.Expire;
import io.evenkeel.proto.internal.Renew;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.proto.internal.SessionsState;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.log.Refusal;
import io.evenkeel.state.members.Member;
import io.evenkeel.state.members.Roster;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongPredicate;

/** The replicated side of the leases. Every change is a compare-and-set, so a late or repeated command is harmless. */
public final class Sessions {
    private final SortedMap<Long, SessionState> byId = new TreeMap<>();
    private long lastId;

    public Sessions(SessionsState saved) {
        lastId = saved.getLastId();
        saved.getSessionsList().forEach(this::put);
    }

    public long lastId() {
        return lastId;
    }

    /** In id order. */
    public List<SessionState> all() {
        return List.copyOf(byId.values());
    }

    public Optional<SessionState> find(long id) {
        return Optional.ofNullable(byId.get(id));
    }

    /** The session of the member's declared process, which is opened if it has none. */
    public long of(Member member, Roster roster, long index) {
        SessionState session = find(member).orElseGet(() -> opened(member, roster, index));
        put(session.toBuilder().clearStandby().build());
        return session.getId();
    }

    public void standBy(Member member, Roster roster, long index) throws Refusal {
        if (!member.takesJobs() || find(member).isPresent()) {
            throw Refusal.conflict(member.id() + " needs no session");
        }
        put(opened(member, roster, index).toBuilder().setStandby(true).build());
    }

    public void endStandby() {
        byId.values().removeIf(SessionState::getStandby);
    }

    public void renew(Renew renew, Roster roster, long index) throws Refusal {
        SessionState session = requireOwn(renew.getSession(), renew.getNode(), renew.getProcess());
        if (session.getDropped()) {
            throw Refusal.unknownMember(session.getNode() + " has been removed or replaced");
        }
        if (renew.getSerial() <= session.getSerial()) {
            throw Refusal.conflict("the renewal is a repeat, or was overtaken");
        }
        if (renew.getRoster() != roster.number()) {
            throw Refusal.conflict("the witnesses have changed");
        }
        checkLengths(renew);
        put(session.toBuilder()
                .setStamp(index)
                .setSerial(renew.getSerial())
                .setLeaseMillis(renew.getLeaseMillis())
                .setGraceMillis(renew.getGraceMillis())
                .setHorizonMillis(renew.getHorizonMillis())
                .setHandoversSeen(renew.getHandoversSeen())
                .clearWitnesses()
                .addAllWitnesses(roster.witnesses())
                .build());
    }

    public void expire(Expire expire) throws Refusal {
        if (require(expire.getSession()).getStamp() != expire.getStamp()) {
            throw Refusal.conflict("the session has been renewed since");
        }
        byId.remove(expire.getSession());
    }

    /** A holder that is no longer a member may still believe in its lease, so the session stands until it expires. */
    public void memberLeft(String id) {
        byId.replaceAll((key, session) -> session.getNode().equals(id)
                ? session.toBuilder().setDropped(true).build()
                : session);
    }

    public void closeUnless(LongPredicate isUsed) {
        byId.values().removeIf(session -> !session.getStandby() && !isUsed.test(session.getId()));
    }

    public SessionState requireOwn(long id, String node, long process) throws Refusal {
        SessionState session = require(id);
        if (session.getProcess() != process || !session.getNode().equals(node)) {
            throw Refusal.conflict("the session is another process's");
        }
        return session;
    }

    public SessionsState save() {
        return SessionsState.newBuilder()
                .setLastId(lastId)
                .addAllSessions(byId.values())
                .build();
    }

    private Optional<SessionState> find(Member member) {
        long process = member.profile().getProcess();
        for (SessionState session : byId.values()) {
            if (session.getProcess() == process && session.getNode().equals(member.id()) && !session.getDropped()) {
                return Optional.of(session);
            }
        }
        return Optional.empty();
    }

    private SessionState opened(Member member, Roster roster, long index) {
        return SessionState.newBuilder()
                .setId(++lastId)
                .setNode(member.id())
                .setProcess(member.profile().getProcess())
                .setStamp(index)
                .setLeaseMillis(member.profile().getLeaseMillis())
                .addAllWitnesses(roster.witnesses())
                .build();
    }

    private SessionState require(long id) throws Refusal {
        return find(id).orElseThrow(() -> Refusal.conflict("the session has ended"));
    }

    /** Cutting a length short instead would let the session expire while its holder still counts on it. */
    private static void checkLengths(Renew renew) throws Refusal {
        if (renew.getLeaseMillis() < 1
                || renew.getGraceMillis() < 0
                || renew.getHorizonMillis() < renew.getLeaseMillis()
                || renew.getHorizonMillis() > Limits.MAX_LEASE_MILLIS
                || renew.getHorizonMillis() - renew.getLeaseMillis() < renew.getGraceMillis()) {
            throw Refusal.invalid("a lease and its grace lie within the horizon, which is at most 24h");
        }
    }

    private void put(SessionState session) {
        byId.put(session.getId(), session);
    }
}
