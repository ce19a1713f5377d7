package io.evenkeel.state.job;

import io.evenkeel.proto.internal.Candidate;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Move;
import io.evenkeel.proto.internal.PackedJob;
import io.evenkeel.proto.internal.StateSnapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The jobs in a snapshot. Most have the same candidates, and moved in a batch with many others, so each distinct
 * candidate and move is written once. The jobs that are read back share them in memory too.
 */
public final class JobPacking {
    private JobPacking() {}

    public static StateSnapshot.Builder pack(Collection<JobState> jobs) {
        StateSnapshot.Builder snapshot = StateSnapshot.newBuilder();
        Map<Candidate, Integer> candidates = new LinkedHashMap<>();
        Map<Move, Integer> moves = new LinkedHashMap<>();
        for (JobState job : jobs) {
            if (job.getName().equals(Jobs.DEFAULT)) {
                snapshot.addJobs(job);
                continue;
            }
            PackedJob.Builder packed = PackedJob.newBuilder()
                    .setJob(job.toBuilder().clearCandidates().clearLastMove());
            job.getCandidatesList().forEach(candidate -> packed.addCandidates(indexIn(candidates, candidate)));
            if (job.hasLastMove()) {
                packed.setLastMove(indexIn(moves, job.getLastMove()));
            }
            snapshot.addPackedJobs(packed);
        }
        return snapshot.addAllCandidates(candidates.keySet()).addAllMoves(moves.keySet());
    }

    /**
     * Every job in the snapshot, whole.
     *
     * @throws IllegalArgumentException if a job refers to a candidate or a move that the snapshot lacks
     */
    public static List<JobState> unpack(StateSnapshot snapshot) {
        List<JobState> jobs = new ArrayList<>(snapshot.getJobsList());
        for (PackedJob packed : snapshot.getPackedJobsList()) {
            JobState.Builder job = packed.getJob().toBuilder();
            packed.getCandidatesList().forEach(index -> job.addCandidates(at(snapshot.getCandidatesList(), index)));
            if (packed.hasLastMove()) {
                job.setLastMove(at(snapshot.getMovesList(), packed.getLastMove()));
            }
            jobs.add(job.build());
        }
        return jobs;
    }

    private static <T> int indexIn(Map<T, Integer> table, T value) {
        return table.computeIfAbsent(value, added -> table.size());
    }

    private static <T> T at(List<T> table, int index) {
        if (index < 0 || index >= table.size()) {
            throw new IllegalArgumentException("a job refers to a part that is missing");
        }
        return table.get(index);
    }
}
