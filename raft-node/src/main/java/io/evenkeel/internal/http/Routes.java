package io.evenkeel.internal.http;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static io.netty.handler.codec.http.HttpResponseStatus.NOT_FOUND;
import static io.netty.handler.codec.http.HttpResponseStatus.OK;
import static io.netty.handler.codec.http.HttpResponseStatus.SERVICE_UNAVAILABLE;

import io.evenkeel.client.internal.JobNames;
import io.evenkeel.internal.metrics.NodeMetrics;
import io.evenkeel.internal.metrics.Probes;
import io.evenkeel.internal.metrics.RecentLoad.Point;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.GetJobsRequest;
import io.evenkeel.proto.v1.History;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.JobList;
import io.evenkeel.proto.v1.JobStatus;
import io.netty.handler.codec.http.FullHttpResponse;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/** What each path answers. Every answer is worked out when its turn comes, and none is kept. */
record Routes(
        Supplier<ClusterStatus> status,
        Supplier<History> history,
        Function<GetJobsRequest, JobList> jobs,
        NodeMetrics metrics) {
    private static final String JOB_LEADER = "/leader/";

    /** Load balancers and orchestrators act on these, so they never queue behind the rest. */
    static boolean isProbe(String path) {
        return path.equals("/leader") || path.startsWith(JOB_LEADER) || path.equals("/health");
    }

    FullHttpResponse answer(Request.Read request) {
        if (request.path().startsWith(JOB_LEADER)) {
            return leaderOf(request.path().substring(JOB_LEADER.length()));
        }
        return switch (request.path()) {
            case "/leader" -> leader(status.get());
            case "/health" -> health(status.get());
            case "/status" -> Responses.json(OK, status.get());
            case "/jobs" -> withNumber(request, "limit", limit -> matchingJobs(request, limit));
            case "/history" -> withNumber(request, "limit", this::newestRecords);
            case "/recent" -> withNumber(request, "after", this::recentLoad);
            case "/metrics" -> Responses.of(OK, "text/plain; version=0.0.4; charset=utf-8", metrics.prometheusText());
            default ->
                Dashboard.file(request.path())
                        .orElseGet(() -> Responses.error(
                                NOT_FOUND,
                                "no such path; try /, /leader, /health, /status, /jobs, /history or /metrics"));
        };
    }

    private static FullHttpResponse leader(ClusterStatus now) {
        boolean leads = Probes.leads(now);
        boolean anotherLeads = now.hasLeader() && !now.getLeader().equals(now.getNode());
        Json answer = new Json()
                .with("leader", leads || anotherLeads ? now.getLeader() : null)
                .with("token", now.getToken());
        return Responses.json(leads ? OK : SERVICE_UNAVAILABLE, answer);
    }

    private FullHttpResponse leaderOf(String name) {
        try {
            JobNames.check(name);
        } catch (IllegalArgumentException e) {
            return Responses.error(BAD_REQUEST, String.valueOf(e.getMessage()));
        }
        JobList found = jobs.apply(GetJobsRequest.newBuilder().setName(name).build());
        JobStatus job = found.getJobs(0);
        boolean leads = job.hasLeader() && job.getLeader().equals(found.getNode());
        Json answer = new Json()
                .with("leader", job.hasLeader() ? job.getLeader() : null)
                .with("token", job.getToken());
        return Responses.json(
                leads ? OK : SERVICE_UNAVAILABLE, job.hasLeader() ? answer : answer.with("why", job.getExplanation()));
    }

    private FullHttpResponse matchingJobs(Request.Read request, long limit) {
        String order = parameter(request, "sort").orElse("name");
        if (!List.of("name", "cost").contains(order)) {
            return Responses.error(BAD_REQUEST, "sort must be name or cost");
        }
        GetJobsRequest.Builder conditions = GetJobsRequest.newBuilder()
                .setLimit((int) Math.min(limit, Integer.MAX_VALUE))
                .setCostliestFirst(order.equals("cost"));
        parameter(request, "search").ifPresent(conditions::setSearch);
        parameter(request, "leader").ifPresent(conditions::setLeader);
        return Responses.json(OK, jobs.apply(conditions.build()));
    }

    private static FullHttpResponse health(ClusterStatus now) {
        boolean healthy = Probes.isHealthy(now);
        Json answer = new Json().with("healthy", healthy).with("problem", healthy ? null : now.getProblem());
        return Responses.json(healthy ? OK : SERVICE_UNAVAILABLE, answer);
    }

    private FullHttpResponse newestRecords(long limit) {
        List<HistoryRecord> all = history.get().getRecordsList();
        int first = limit == 0 ? 0 : (int) Math.max(0, all.size() - limit);
        History newest = History.newBuilder()
                .addAllRecords(all.subList(first, all.size()))
                .build();
        return Responses.json(OK, newest);
    }

    private FullHttpResponse recentLoad(long afterMillis) {
        List<Json> points = metrics.recentLoad().after(afterMillis).stream()
                .map(Routes::json)
                .toList();
        return Responses.json(OK, new Json().with("points", points));
    }

    private static Json json(Point point) {
        Json samples = new Json();
        for (int i = 0; i < point.members().size(); i++) {
            samples.with(point.members().get(i), Math.rint(point.samples().get(i) * 10) / 10);
        }
        return new Json()
                .with("time_millis", point.timeMillis())
                .with("cycle_millis", point.cycleMillis())
                .with("leader", point.leader())
                .with("samples", samples);
    }

    private static Optional<String> parameter(Request.Read request, String name) {
        return Optional.ofNullable(request.parameters().get(name)).map(values -> values.get(0));
    }

    private static FullHttpResponse withNumber(Request.Read request, String name, LongFunction<FullHttpResponse> page) {
        String text = parameter(request, name).orElse("0");
        return text.matches("[0-9]{1,18}")
                ? page.apply(Long.parseLong(text))
                : Responses.error(BAD_REQUEST, name + " must be a whole number, 0 or more");
    }
}
