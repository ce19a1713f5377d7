package io.evenkeel.state.job;

import com.google.protobuf.ByteString;
import io.evenkeel.proto.internal.Candidate;
import io.evenkeel.proto.internal.Intent;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.log.Digests;
import io.evenkeel.state.log.Refusal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table of jobs, with what is derived from it kept up to date, so that no command has to go through them all. */
public final class Jobs {
    /** The unnamed leadership. It never leaves the table. */
    public static final String DEFAULT = "default";

    private static final Share NONE = new Share();

    private final SortedMap<String, JobState> byName = new TreeMap<>();
    private final FormerJobs former = new FormerJobs();
    private final SortedSet<String> vacant = new TreeSet<>();
    /** How many jobs each session holds or is about to be handed. */
    private final Map<Long, Integer> usesBySession = new TreeMap<>();

    private final Map<String, SortedSet<String>> namesByHolder = new TreeMap<>();
    private final Map<String, Share> heldByNode = new TreeMap<>();
    private final Map<String, Share> plannedByNode = new TreeMap<>();
    private final Share total = new Share();

    private final Map<String, byte[]> hashes = new TreeMap<>();
    private final Set<String> unhashed = new TreeSet<>();
    private final byte[] hash = new byte[Digests.BYTES];
    private @Nullable SortedMap<String, JobState> copy;

    public Jobs(List<JobState> saved) {
        put(JobState.newBuilder().setName(DEFAULT));
        saved.forEach(job -> put(job.toBuilder()));
    }

    public static boolean isHeld(JobState job) {
        return job.getSession() != 0;
    }

    /** The node that has the job or is about to; empty if there is none. */
    public static String destination(JobState job) {
        return isHeld(job) && !job.hasIntent()
                ? job.getHolder()
                : job.getIntent().getTarget();
    }

    public static Optional<Candidate> candidate(JobState job, String node) {
        for (Candidate candidate : job.getCandidatesList()) {
            if (candidate.getNode().equals(node)) {
                return Optional.of(candidate);
            }
        }
        return Optional.empty();
    }

    public JobState defaultJob() {
        return Objects.requireNonNull(byName.get(DEFAULT));
    }

    public Optional<JobState> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** The job as it stands, or else what is remembered of it. */
    public Optional<JobState> recall(String name) {
        return find(name).or(() -> former.find(name));
    }

    /** All that the constructor needs to make this table again. */
    public List<JobState> save() {
        return Stream.concat(byName.values().stream(), former.all().stream()).toList();
    }

    public JobState requireGrant(String name, long token) throws Refusal {
        JobState job =
                find(name).filter(Jobs::isHeld).orElseThrow(() -> Refusal.conflict("no node leads at the moment"));
        if (token != job.getToken()) {
            throw Refusal.conflict("the leader has changed; the token is now " + job.getToken());
        }
        return job;
    }

    /** An immutable copy, which is the same object until a job changes. */
    public SortedMap<String, JobState> all() {
        if (copy == null) {
            copy = Collections.unmodifiableSortedMap(new TreeMap<>(byName));
        }
        return copy;
    }

    public List<JobState> vacant() {
        return vacant.stream()
                .map(name -> Objects.requireNonNull(byName.get(name)))
                .toList();
    }

    /** A few of the named jobs that nobody holds, for the status. */
    public List<String> firstVacantNames() {
        return vacant.stream().filter(name -> !name.equals(DEFAULT)).limit(10).toList();
    }

    public int size() {
        return byName.size();
    }

    public boolean uses(long session) {
        return usesBySession.containsKey(session);
    }

    public int vacantNamed() {
        return vacant.size() - (vacant.contains(DEFAULT) ? 1 : 0);
    }

    /** The named jobs that the node holds, in name order. */
    public List<JobState> namedOn(String node) {
        return namesByHolder.getOrDefault(node, Collections.emptySortedSet()).stream()
                .map(name -> Objects.requireNonNull(byName.get(name)))
                .toList();
    }

    public Share heldBy(String node) {
        return heldByNode.getOrDefault(node, NONE);
    }

    /** What the node will hold once the hand-overs under way have ended. */
    public Share plannedFor(String node) {
        return plannedByNode.getOrDefault(node, NONE);
    }

    public Share total() {
        return total;
    }

    /** Only a job's holder can say what it costs. What is now measured need no longer be learned. */
    public void takeCosts(Sample sample) {
        sample.getJobCostsMap()
                .forEach((name, cost) -> find(name)
                        .filter(job ->
                                isHeld(job) && job.getHolder().equals(sample.getNode()) && cost >= 0 && cost <= 100)
                        .ifPresent(job -> put(job.toBuilder()
                                .setCost(cost)
                                .setLearnedCost(
                                        Math.max(0, job.getLearnedCost() - Math.max(0, cost - job.getCost()))))));
    }

    /** Stores the job, or drops all but its mark if nobody offers or holds it. */
    public void put(JobState.Builder changed) {
        JobState job = changed.build();
        String name = job.getName();
        boolean stays = isHeld(job) || job.getCandidatesCount() > 0 || name.equals(DEFAULT);
        JobState old = stays ? byName.put(name, job) : byName.remove(name);
        if (old != null) {
            count(old, -1);
        }
        if (stays) {
            count(job, 1);
        }
        if (stays && !isHeld(job)) {
            vacant.add(name);
        } else {
            vacant.remove(name);
        }
        former.forget(name);
        if (!stays && job.hasMark()) {
            former.remember(job).ifPresent(unhashed::add);
        }
        unhashed.add(name);
        copy = null;
    }

    /** The exclusive or of the jobs' own hashes, so that only those that changed are hashed again. */
    public ByteString hash() {
        for (String name : unhashed) {
            Optional.ofNullable(hashes.remove(name)).ifPresent(this::toggle);
            recall(name).ifPresent(job -> toggle(hashes.computeIfAbsent(name, key -> Digests.hash(new byte[0], job))));
        }
        unhashed.clear();
        return ByteString.copyFrom(hash);
    }

    private void toggle(byte[] part) {
        for (int i = 0; i < hash.length; i++) {
            hash[i] ^= part[i];
        }
    }

    private void count(JobState job, int change) {
        Intent intent = job.getIntent();
        add(usesBySession, job.getSession(), change);
        add(usesBySession, intent.getTargetSession(), change);
        if (job.getName().equals(DEFAULT)) {
            return;
        }
        total.add(job, change);
        add(plannedByNode, destination(job), job, change);
        if (isHeld(job)) {
            add(heldByNode, job.getHolder(), job, change);
            SortedSet<String> names = namesByHolder.computeIfAbsent(job.getHolder(), node -> new TreeSet<>());
            if (change > 0) {
                names.add(job.getName());
            } else if (names.remove(job.getName()) && names.isEmpty()) {
                namesByHolder.remove(job.getHolder());
            }
        }
    }

    private static void add(Map<String, Share> shares, String node, JobState job, int change) {
        Share share = shares.computeIfAbsent(node, key -> new Share());
        share.add(job, change);
        if (share.count() == 0) {
            shares.remove(node);
        }
    }

    private static <K> void add(Map<K, Integer> counts, K key, int change) {
        counts.merge(key, change, (count, more) -> count + more == 0 ? null : count + more);
    }
}
