package io.evenkeel.internal.http;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static io.netty.handler.codec.http.HttpResponseStatus.NOT_FOUND;
import static io.netty.handler.codec.http.HttpResponseStatus.OK;
import static io.netty.handler.codec.http.HttpResponseStatus.SERVICE_UNAVAILABLE;

import com.google.gson.stream.JsonWriter;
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
import java.io.IOException;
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
            case "/status" -> Replies.json(OK, Json.of(status.get()));
            case "/jobs" -> withNumber(request, "limit", limit -> matchingJobs(request, limit));
            case "/history" -> withNumber(request, "limit", this::newestRecords);
            case "/recent" -> withNumber(request, "after", this::recentLoad);
            case "/metrics" -> Replies.of(OK, "text/plain; version=0.0.4; charset=utf-8", metrics.prometheusText());
            default ->
                Dashboard.file(request.path())
                        .orElseGet(() -> Replies.error(
                                NOT_FOUND,
                                "no such path; try /, /leader, /health, /status, /jobs, /history or /metrics"));
        };
    }

    private static FullHttpResponse leader(ClusterStatus now) {
        boolean leads = Probes.leads(now);
        boolean anotherLeads = now.hasLeader() && !now.getLeader().equals(now.getNode());
        return Replies.json(leads ? OK : SERVICE_UNAVAILABLE, Json.written(out -> {
            out.beginObject();
            out.name("leader").value(leads || anotherLeads ? now.getLeader() : null);
            out.name("token").value(now.getToken());
            out.endObject();
        }));
    }

    private FullHttpResponse leaderOf(String name) {
        try {
            JobNames.check(name);
        } catch (IllegalArgumentException e) {
            return Replies.error(BAD_REQUEST, String.valueOf(e.getMessage()));
        }
        JobList found = jobs.apply(GetJobsRequest.newBuilder().setName(name).build());
        JobStatus job = found.getJobs(0);
        boolean leads = job.hasLeader() && job.getLeader().equals(found.getNode());
        return Replies.json(leads ? OK : SERVICE_UNAVAILABLE, Json.written(out -> {
            out.beginObject();
            out.name("leader").value(job.hasLeader() ? job.getLeader() : null);
            out.name("token").value(job.getToken());
            if (!job.hasLeader()) {
                out.name("why").value(job.getExplanation());
            }
            out.endObject();
        }));
    }

    private FullHttpResponse matchingJobs(Request.Read request, long limit) {
        String order = parameter(request, "sort").orElse("name");
        if (!List.of("name", "cost").contains(order)) {
            return Replies.error(BAD_REQUEST, "sort must be name or cost");
        }
        GetJobsRequest.Builder conditions = GetJobsRequest.newBuilder()
                .setLimit((int) Math.min(limit, Integer.MAX_VALUE))
                .setCostliestFirst(order.equals("cost"));
        parameter(request, "search").ifPresent(conditions::setSearch);
        parameter(request, "leader").ifPresent(conditions::setLeader);
        return Replies.json(OK, Json.of(jobs.apply(conditions.build())));
    }

    private static FullHttpResponse health(ClusterStatus now) {
        boolean healthy = Probes.isHealthy(now);
        return Replies.json(healthy ? OK : SERVICE_UNAVAILABLE, Json.written(out -> {
            out.beginObject();
            out.name("healthy").value(healthy);
            out.name("problem").value(healthy ? null : now.getProblem());
            out.endObject();
        }));
    }

    private FullHttpResponse newestRecords(long limit) {
        List<HistoryRecord> all = history.get().getRecordsList();
        int first = limit == 0 ? 0 : (int) Math.max(0, all.size() - limit);
        History newest = History.newBuilder()
                .addAllRecords(all.subList(first, all.size()))
                .build();
        return Replies.json(OK, Json.of(newest));
    }

    private FullHttpResponse recentLoad(long afterMillis) {
        return Replies.json(OK, Json.written(out -> {
            out.beginObject().name("points").beginArray();
            for (Point point : metrics.recentLoad().after(afterMillis)) {
                write(out, point);
            }
            out.endArray().endObject();
        }));
    }

    private static void write(JsonWriter out, Point point) throws IOException {
        out.beginObject();
        out.name("time_millis").value(point.timeMillis());
        out.name("cycle_millis").value(point.cycleMillis());
        out.name("leader").value(point.leader());
        out.name("samples").beginObject();
        for (int i = 0; i < point.members().size(); i++) {
            Json.number(out.name(point.members().get(i)), Math.rint(point.sample(i) * 10) / 10);
        }
        out.endObject().endObject();
    }

    private static Optional<String> parameter(Request.Read request, String name) {
        return Optional.ofNullable(request.parameters().get(name)).map(values -> values.get(0));
    }

    private static FullHttpResponse withNumber(Request.Read request, String name, LongFunction<FullHttpResponse> page) {
        String text = parameter(request, name).orElse("0");
        return text.matches("[0-9]{1,18}")
                ? page.apply(Long.parseLong(text))
                : Replies.error(BAD_REQUEST, name + " must be a whole number, 0 or more");
    }
}
