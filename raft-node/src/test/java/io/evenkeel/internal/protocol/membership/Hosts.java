package io.evenkeel.internal.protocol.membership;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.protocol.RaftView;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.version.Versions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Membership machines on a network with no delay. In place of Raft, a cluster's first running node leads it. */
final class Hosts {
    private static final long TICK_NANOS = 50_000_000;

    private final Map<String, Host> running = new TreeMap<>();
    private final Set<String> cutOff = new HashSet<>();
    private final Map<String, List<Peer>> configurations = new HashMap<>();
    private final Set<String> called = new HashSet<>();
    private long now;
    int hellos;
    int saves;
    long bytes;
    long seatsCarried;
    private boolean admitting = true;

    /** @param members as {@code id=host}; the node is the one at that host */
    Host start(String host, String members) {
        return start(host, members, "", true);
    }

    Host start(String host, String members, String name, boolean mayFound) {
        List<Peer> listed = Stream.of(members.split(","))
                .map(member -> member.split("="))
                .map(parts ->
                        Peer.newBuilder().setId(parts[0]).setAddress(parts[1]).build())
                .toList();
        Peer self = listed.stream()
                .filter(peer -> peer.getAddress().equals(host))
                .findFirst()
                .orElseThrow();
        return new Host(
                NodeRecord.fresh(self.getId(), host), new Setup(name, listed, mayFound, Duration.ofSeconds(2), false));
    }

    /** Starts one node for each member, and lets them found. */
    List<Host> found(String members, String name) {
        List<Host> founders = Stream.of(members.split(","))
                .map(member -> start(member.substring(member.indexOf('=') + 1), members, name, true))
                .toList();
        run(3);
        return founders;
    }

    Host join(String host, String members) {
        Host joiner = start(host, members);
        run(2);
        assertThat(joiner.record.admitted()).isTrue();
        return joiner;
    }

    void cutOff(String host) {
        cutOff.add(host);
    }

    void stopAdmitting() {
        admitting = false;
    }

    void heal() {
        cutOff.clear();
    }

    Set<String> calledDuring(double seconds) {
        called.clear();
        run(seconds);
        return Set.copyOf(called);
    }

    void run(double seconds) {
        for (long end = now + (long) (seconds * 1e9); now < end; now += TICK_NANOS) {
            List.copyOf(running.values()).forEach(Host::step);
        }
    }

    final class Host implements MembershipActions {
        NodeRecord record;
        String stopped = "";
        long token = 1;
        /** What it tells those who call it. */
        int version = Versions.CURRENT;

        private final Setup setup;
        private final Membership membership;

        private Host(NodeRecord record, Setup setup) {
            this.record = record;
            this.setup = setup;
            this.membership = new Membership(record, setup, this, now);
            running.put(address(), this);
        }

        String cluster() {
            return record.cluster();
        }

        String waiting() {
            return membership.waiting().orElse("");
        }

        void kill() {
            running.remove(address(), this);
        }

        Host restart() {
            return new Host(record, setup);
        }

        Host recover() {
            NodeRecord recovered = record.recovered(members(), wallMillis());
            configurations.put(recovered.cluster(), new ArrayList<>(recovered.founders()));
            return new Host(recovered, setup);
        }

        /** An operator's removal. */
        void remove(String id) {
            if (!members().removeIf(member -> member.getId().equals(id))) {
                assertThat(membership.forget(id)).isTrue();
            }
        }

        private String address() {
            return record.peer().getAddress();
        }

        private long wallMillis() {
            return 1 + now / 1_000_000;
        }

        private List<Peer> members() {
            return configurations.getOrDefault(cluster(), List.of());
        }

        private void step() {
            membership.step(now, wallMillis(), observe());
        }

        private Observation observe() {
            List<Peer> members = List.copyOf(members());
            List<Peer> up = members.stream()
                    .filter(member -> reach(member)
                            .filter(host -> host.record.peer().equals(member)
                                    && !host.cluster().isEmpty())
                            .isPresent())
                    .toList();
            Peer leader = 2 * up.size() > members.size() ? up.get(0) : null;
            Set<String> live = up.stream().map(Peer::getId).collect(Collectors.toSet());
            RaftView view = record.peer().equals(leader)
                    ? new RaftView(1, record.peer().getId(), true, live, members, false)
                    : RaftView.following(1, null);
            return new Observation(1, leader, view, members, leader != null, token, Versions.CURRENT);
        }

        private Optional<Host> reach(Peer peer) {
            return Optional.ofNullable(running.get(peer.getAddress()))
                    .filter(host -> cutOff.contains(address()) == cutOff.contains(peer.getAddress()));
        }

        @Override
        public void save(NodeRecord next) {
            saves++;
            record = next;
        }

        @Override
        public void enter(NodeRecord entered) {
            record = entered;
            configurations.putIfAbsent(cluster(), new ArrayList<>(entered.founders()));
        }

        @Override
        public void greet(Peer address, HelloReply hello) {
            called.add(address.getAddress());
            hellos++;
            reach(address)
                    .ifPresentOrElse(
                            host -> {
                                HelloReply reply =
                                        Hellos.answer(hello, host.record, host.setup, host.observe()).toBuilder()
                                                .setClusterVersion(host.version)
                                                .build();
                                bytes += hello.getSerializedSize() + reply.getSerializedSize();
                                seatsCarried += hello.getSeatsCount() + reply.getSeatsCount();
                                host.membership.greetedBy(hello);
                                membership.answered(address, reply);
                            },
                            () -> membership.unanswered(address, "no answer"));
        }

        @Override
        public void askToJoin(Peer raftLeader) {
            if (!admitting) {
                membership.notAdmitted("no answer came");
                return;
            }
            members().removeIf(member -> member.getId().equals(record.peer().getId()));
            members().add(record.peer());
            membership.admitted();
        }

        @Override
        public void standFirst() {}

        @Override
        public void raiseTokens(long floor) {
            token = floor + 1;
        }

        @Override
        public void log(String news) {}

        @Override
        public void warn(String news) {}

        @Override
        public void stop(String why) {
            stopped = why;
            kill();
        }
    }
}
