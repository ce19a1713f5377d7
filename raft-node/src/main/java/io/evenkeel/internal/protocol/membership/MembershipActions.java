package io.evenkeel.internal.protocol.membership;

import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;

/** What {@link Membership} has done for it. */
public interface MembershipActions {
    /** Returns once the record is on disk. */
    void save(NodeRecord record);

    /** Saves the record, and starts Raft in the cluster that it names. */
    void enter(NodeRecord record);

    /** Exactly one of {@link Membership#answered} and {@link Membership#unanswered} must follow. */
    void greet(Peer address, HelloReply hello);

    /** Exactly one of {@link Membership#admitted} and {@link Membership#notAdmitted} must follow. */
    void askToJoin(Peer raftLeader);

    /** Starts the cluster's first election. */
    void standFirst();

    /** Proposes that every later token be above this one. It may fail in silence. */
    void raiseTokens(long floor);

    void log(String news);

    void warn(String news);

    /** The node cannot be a member. No further step is taken. */
    void stop(String why);
}
