package io.evenkeel.internal.metrics;

import static java.lang.Double.NaN;

import io.evenkeel.internal.metrics.MetricFamily.Kind;
import io.evenkeel.internal.metrics.MetricFamily.Series;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.MemberStatus;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Every metric that is read from the status, declared once for Dropwizard and Prometheus alike. */
final class MetricFamilies {
    private static final List<String> ROLES = List.of("leader", "candidate", "follower", "demoted");
    private static final List<String> ACTIONS = List.of("scale_out", "scale_in", "hold", "none");
    private static final String CLUSTER_AVERAGE = "cluster_average";
    private static final String THRESHOLD = "threshold";
    private static final String QUALIFIED_CYCLES = "qualified_cycles";
    private static final Set<String> NAMED_FIGURES = Set.of(CLUSTER_AVERAGE, THRESHOLD, QUALIFIED_CYCLES);

    static final List<MetricFamily> ALL = List.of(
            flag("is_leader", "1 while this node's lease is valid.", Probes::leads),
            flag("has_leader", "1 while this node knows of a live lease.", ClusterStatus::hasLeader),
            flag("healthy", "1 while this node is up to date and in touch with a majority.", Probes::isHealthy),
            gauge(
                    "certificate_expiry_timestamp_seconds",
                    "When this node's certificate, or a CA above it, expires.",
                    status -> status.hasCertificateExpiryMillis() ? status.getCertificateExpiryMillis() / 1e3 : NaN),
            flag("certificate_expiring", "1 once that is near or past.", ClusterStatus::getCertificateExpiring),
            flag("handover_in_progress", "1 while a hand-over is under way.", ClusterStatus::hasHandover),
            flag(
                    "handover_awaits_run",
                    "1 while a hand-over waits for the leader's work to finish the run in hand.",
                    status -> status.getHandover().getAwaitsRun()),
            gauge(
                    "lease_remaining_seconds",
                    "What is left of this node's own lease; 0 unless it leads.",
                    status -> status.getLeaseRemainingMillis() / 1e3),
            gauge(
                    "grace_seconds",
                    "How much longer than usual the leader's lease is, and so a failover would take.",
                    status -> status.getGraceMillis() / 1e3),
            gauge("token", "The newest token.", status -> (double) status.getToken()),
            gauge("members", "The number of members; 0 until the cluster is founded.", ClusterStatus::getMembersCount),
            gauge("jobs", "The number of named jobs.", ClusterStatus::getNamedJobs),
            gauge("jobs_vacant", "The number of named jobs that nobody holds.", ClusterStatus::getVacantJobs),
            labelled(
                    "job_vacant",
                    "1 for each of the first ten named jobs that nobody holds.",
                    List.of("name"),
                    status -> status.getVacantJobNamesList().stream().map(name -> Series.of(1, name))),
            perMember("member_jobs", "How many named jobs a member holds.", MemberStatus::getNamedJobs),
            perMember(
                    "member_jobs_cost",
                    "The measured part of a member's load that is its named jobs', 0 to 100.",
                    MemberStatus::getJobsCost),
            perMember("member_drained", "1 for a member that is drained.", member -> bit(member.getDrained())),
            gauge(
                    "cluster_version",
                    "The cluster version in force.",
                    status -> status.getVersion().getInForce()),
            perMember(
                    "member_newest_version",
                    "The newest cluster version that a member's release can run; 0 until it has said.",
                    MemberStatus::getNewestVersion),
            labelled(
                    "member_holds_version_back",
                    "1 for a member that lacks a cluster version which another has.",
                    List.of("member"),
                    status -> status.getMembersList().stream()
                            .map(MemberStatus::getId)
                            .map(id -> Series.of(
                                    bit(status.getVersion().getHeldBackByList().contains(id)), id))),
            gauge("move_progress", "How near a move is, from 0 to 1.", ClusterStatus::getMoveProgress),
            gauge(CLUSTER_AVERAGE, "The mean of the members' averages, 0 to 100.", MetricFamilies::clusterAverage),
            gauge(
                    THRESHOLD,
                    "The margin in points of load that the policy asks for before a move.",
                    status -> status.getFiguresOrDefault(THRESHOLD, NaN)),
            labelled(
                    "policy_figure",
                    "The policy's other working figures for the whole cluster.",
                    List.of("figure"),
                    status -> otherFigures(status.getFiguresMap())
                            .map(figure -> Series.of(figure.getValue(), figure.getKey()))),
            perMember(
                    "member_sample",
                    "A member's load in the last cycle, 0 to 100.",
                    member -> member.hasSample() ? member.getSample() : NaN),
            perMember(
                    "member_average",
                    "A member's load as the policy averages it, 0 to 100.",
                    member -> member.hasAverage() ? member.getAverage() : NaN),
            perMember(
                    "member_qualified_cycles",
                    "For how many cycles running a member has qualified to take over.",
                    member -> member.getFiguresOrDefault(QUALIFIED_CYCLES, NaN)),
            perMember(
                    "member_never_lead",
                    "1 for a member that is configured never to lead.",
                    member -> bit(member.getNeverLead())),
            labelled(
                    "member_role",
                    "1 for the role that a member has, 0 for the others.",
                    List.of("member", "role"),
                    status -> status.getMembersList().stream().flatMap(MetricFamilies::roles)),
            labelled(
                    "member_figure",
                    "The policy's other working figures for a member.",
                    List.of("member", "figure"),
                    status -> status.getMembersList().stream().flatMap(MetricFamilies::figures)),
            labelled(
                    "capacity_advice",
                    "1 for the action that is advised, 0 for the others.",
                    List.of("action"),
                    status -> ACTIONS.stream().map(action -> Series.of(bit(action.equals(advice(status))), action))),
            gauge(
                    "capacity_level",
                    "The mean load on which capacity advice rests, 0 to 100.",
                    status -> status.getCapacity().hasLevel()
                            ? status.getCapacity().getLevel()
                            : NaN),
            gauge(
                    "capacity_recommended_nodes",
                    "How many nodes the cluster should have.",
                    status -> advice(status).equals("none")
                            ? NaN
                            : status.getCapacity().getRecommendedNodes()),
            new MetricFamily(
                    Kind.COUNTER,
                    "cycles",
                    "Cycles in the log since founding. Calm ones are added together, up to 20 s late.",
                    List.of(),
                    status -> Stream.of(Series.of((double) status.getCycle()))),
            new MetricFamily(
                    Kind.COUNTER,
                    "moves",
                    "Changes of the default job's leader since founding, and attempts and advice to change it.",
                    List.of("reason", "outcome"),
                    MoveSeries::ofDefaultJob),
            new MetricFamily(
                    Kind.COUNTER,
                    "job_moves",
                    "The same for named jobs, all together.",
                    List.of("reason", "outcome"),
                    MoveSeries::ofNamedJobs));

    private MetricFamilies() {}

    private static MetricFamily flag(String name, String help, Predicate<ClusterStatus> holds) {
        return gauge(name, help, status -> bit(holds.test(status)));
    }

    private static MetricFamily gauge(String name, String help, ToDoubleFunction<ClusterStatus> value) {
        return labelled(name, help, List.of(), status -> Stream.of(Series.of(value.applyAsDouble(status))));
    }

    private static MetricFamily perMember(String name, String help, ToDoubleFunction<MemberStatus> value) {
        return labelled(
                name,
                help,
                List.of("member"),
                status -> status.getMembersList().stream()
                        .map(member -> Series.of(value.applyAsDouble(member), member.getId())));
    }

    private static MetricFamily labelled(
            String name, String help, List<String> labels, Function<ClusterStatus, Stream<Series>> reader) {
        return new MetricFamily(Kind.GAUGE, name, help, labels, reader);
    }

    private static Stream<Series> roles(MemberStatus member) {
        return ROLES.stream().map(role -> Series.of(bit(role.equals(member.getRole())), member.getId(), role));
    }

    private static Stream<Series> figures(MemberStatus member) {
        return otherFigures(member.getFiguresMap())
                .map(figure -> Series.of(figure.getValue(), member.getId(), figure.getKey()));
    }

    private static Stream<Map.Entry<String, Double>> otherFigures(Map<String, Double> figures) {
        return figures.entrySet().stream().filter(figure -> !NAMED_FIGURES.contains(figure.getKey()));
    }

    /** The policy's own figure where it works with one, so that the metric is there under every policy. */
    private static double clusterAverage(ClusterStatus status) {
        double mean = status.getMembersList().stream()
                .filter(MemberStatus::hasAverage)
                .mapToDouble(MemberStatus::getAverage)
                .average()
                .orElse(NaN);
        return status.getFiguresOrDefault(CLUSTER_AVERAGE, mean);
    }

    private static String advice(ClusterStatus status) {
        String action = status.getCapacity().getAction();
        return action.isEmpty() ? "none" : action;
    }

    private static double bit(boolean value) {
        return value ? 1 : 0;
    }
}
