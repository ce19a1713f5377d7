package io.evenkeel.cli.cluster;

import io.evenkeel.client.internal.JobNames;
import io.evenkeel.proto.v1.JobStatus;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that points a command at one job. */
final class JobOption {
    @Option(names = "--job", paramLabel = "NAME", description = "Do this for that job.")
    private @Nullable String name;

    static boolean isUnknown(JobStatus job) {
        return job.getCandidates() == 0 && job.getToken() == 0;
    }

    boolean isGiven() {
        return name != null;
    }

    boolean isDefault() {
        return name().equals(JobNames.DEFAULT);
    }

    String name() {
        return name == null ? JobNames.DEFAULT : JobNames.check(name);
    }

    String unknown() {
        return "no member offers a job named " + name();
    }
}
