package io.evenkeel.internal.protocol.membership;

import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Notice;
import io.evenkeel.proto.internal.Peer;
import java.util.List;

/** What {@link Membership} has done for it. */
public interface MembershipActions {
    /** Returns once the record is on disk. */
    void save(NodeRecord record);

    /** Saves the record, and starts Raft in the cluster that it names. A Raft server that has closed starts afresh. */
    void enter(NodeRecord record);

    /** Stops Raft, saves the record, which names no cluster, and deletes the log. */
    void startOver(NodeRecord record);

    /** The node's answers to hellos carry this from now on. */
    void post(Notice notice);

    /** Exactly one of {@link Membership#answered} and {@link Membership#unanswered} must follow. */
    void greet(Peer address, HelloReply hello);

    /** Looks the discovery name up. {@link Membership#resolved} must follow. */
    void lookUp();

    /** Changes Raft's members, if they are still the expected ones. {@link Membership#reconfigured} must follow. */
    void reconfigure(List<Peer> expected, List<Peer> wanted);

    /** It may fail in silence. */
    void transferRaftLeadership(Peer target);

    /** Starts the cluster's first election. */
    void standFirst();

    /** Proposes that every later token be above this one. It may fail in silence. */
    void raiseTokens(long floor);

    void log(String news);

    void warn(String news);

    /** The node that was told to {@link Membership#depart} need wait no longer. */
    void departed();

    /** The node cannot be a member. No further step is taken. */
    void stop(String why);
}
