package io.evenkeel.internal.membership;

import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.internal.protocol.membership.Discovery;
import io.evenkeel.internal.transport.Links;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds out whether the other members work without this node, before it gives up its damaged files. */
public final class MajorityProbe {
    private static final Duration START_UP = Duration.ofSeconds(2);
    private static final Duration BETWEEN_ROUNDS = Duration.ofMillis(200);

    private final NodeConfig config;
    private final Greeter greeter;

    public MajorityProbe(NodeConfig config, Links links) {
        this.config = config;
        this.greeter = new Greeter(links);
    }

    /**
     * Gives the others time to elect a Raft leader, since this node may have been it, or they may be starting too.
     *
     * @param cluster empty if any will do
     */
    public boolean isWorking(String cluster) throws InterruptedException {
        List<Peer> listed = contacts();
        long deadline = System.nanoTime()
                + config.failoverTimeout().multipliedBy(2).plus(START_UP).toNanos();
        while (!hasLedMajority(askAround(listed), cluster)) {
            if (listed.size() == 1 || System.nanoTime() - deadline > 0) {
                return false;
            }
            Thread.sleep(BETWEEN_ROUNDS.toMillis());
        }
        return true;
    }

    /** Whether most members of some cluster answer, though they may have no Raft leader yet. */
    public boolean answers() throws InterruptedException {
        List<HelloReply> answers = askAround(contacts());
        return answers.stream().anyMatch(one -> {
            long members = one.getSeatsList().stream()
                    .filter(seat -> !seat.getFormer())
                    .count();
            long fellows = answers.stream()
                    .filter(other -> other.getAdmitted() && other.getCluster().equals(one.getCluster()))
                    .map(HelloReply::getPeer)
                    .distinct()
                    .count();
            return members > 0 && 2 * fellows > members;
        });
    }

    private List<Peer> contacts() {
        Stream<Peer> discovered =
                config.discover().stream().map(Object::toString).map(Discovery::anyoneAt);
        return Stream.concat(MembershipLoop.listedIn(config).stream(), discovered)
                .toList();
    }

    /** The list may be out of date, so it also asks the Raft leader that those name, and then its members. */
    private List<HelloReply> askAround(List<Peer> listed) throws InterruptedException {
        List<HelloReply> answers = new ArrayList<>();
        ask(listed, answers);
        ask(
                answers.stream()
                        .filter(HelloReply::hasRaftLeader)
                        .map(HelloReply::getRaftLeader)
                        .toList(),
                answers);
        ask(answers.stream().flatMap(answer -> answer.getMembersList().stream()).toList(), answers);
        return answers;
    }

    private void ask(List<Peer> peers, List<HelloReply> answers) throws InterruptedException {
        List<Peer> unheard = peers.stream()
                .filter(peer -> !peer.getId().equals(config.id()) && !hasAnswered(peer, answers))
                .distinct()
                .toList();
        answers.addAll(greeter.greet(unheard));
    }

    /** Only a Raft leader lists members. It can outlast its majority for a moment, so they must answer too. */
    private static boolean hasLedMajority(List<HelloReply> answers, String cluster) {
        return answers.stream()
                .filter(answer -> cluster.isEmpty()
                        || answer.getCluster().equals(cluster)
                        || answer.getPredecessorsList().contains(cluster))
                .map(HelloReply::getMembersList)
                .anyMatch(members -> 2 * countAnswered(members, answers) > members.size());
    }

    private static long countAnswered(List<Peer> members, List<HelloReply> answers) {
        return members.stream().filter(member -> hasAnswered(member, answers)).count();
    }

    private static boolean hasAnswered(Peer peer, List<HelloReply> answers) {
        return answers.stream().anyMatch(answer -> Peers.same(answer.getPeer(), peer));
    }
}
