package io.evenkeel.state.version;

import io.evenkeel.proto.internal.Profile;
import io.evenkeel.proto.internal.RaiseVersion;
import io.evenkeel.proto.internal.VersionState;
import io.evenkeel.proto.v1.VersionStatus;
import io.evenkeel.state.log.Refusal;
import io.evenkeel.state.members.Member;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The version in force, and when it may rise. */
public final class ClusterVersion {
    /** How long all members support a newer version before it is taken up unasked. */
    static final long ROLLBACK_MILLIS = Duration.ofHours(1).toMillis();

    private int inForce;
    private int supported;
    private long supportedAtMillis;
    private int oldestRelease;

    public ClusterVersion(VersionState saved) {
        inForce = inForceIn(saved);
        supported = Math.max(inForce, saved.getSupported());
        supportedAtMillis = saved.getSupportedAtMillis();
        oldestRelease = saved.getOldestRelease();
    }

    /** An empty state names none, nor does one that was converted from format 1. */
    public static int inForceIn(VersionState saved) {
        return saved.getInForce() == 0 ? Versions.OLDEST : saved.getInForce();
    }

    public int inForce() {
        return inForce;
    }

    /** A node whose replica lags may declare itself before it finds out that it cannot take part. */
    public void checkFits(Profile profile) throws Refusal {
        if (profile.getNewestVersion() != 0 && !supports(profile, inForce)) {
            throw Refusal.conflict("that release does not run cluster version " + inForce);
        }
    }

    public void membersChanged(Collection<Member> members, long nowMillis) {
        int common = Integer.MAX_VALUE;
        for (Member member : members) {
            int newest = member.profile().getNewestVersion();
            common = Math.min(common, Math.max(inForce, newest));
            if (newest > 0 && (oldestRelease == 0 || newest < oldestRelease)) {
                oldestRelease = newest;
            }
        }
        if (common != supported) {
            supported = common;
            supportedAtMillis = nowMillis;
        }
    }

    /** False if the cluster is there already. */
    public boolean allows(RaiseVersion raise, Collection<Member> members) throws Refusal {
        if (raise.getVersion() <= inForce) {
            return false;
        }
        if (raise.getVersion() > supported) {
            throw Refusal.conflict("not every member supports version " + raise.getVersion());
        }
        Map<String, Long> declared = members.stream()
                .collect(Collectors.toMap(Member::id, member -> member.profile().getProcess()));
        if (!declared.equals(raise.getProcessesMap())) {
            throw Refusal.conflict("a member has restarted, joined or left since");
        }
        return true;
    }

    public void set(int version) {
        inForce = version;
        supported = Math.max(supported, version);
    }

    public VersionStatus status(Collection<Member> members, long nowMillis) {
        boolean anyIsAhead = members.stream().anyMatch(member -> supports(member.profile(), supported + 1));
        List<String> behind = members.stream()
                .filter(member -> anyIsAhead && member.profile().getNewestVersion() <= supported)
                .map(Member::id)
                .toList();
        VersionStatus.Builder status = VersionStatus.newBuilder()
                .setInForce(inForce)
                .setSupported(supported)
                .addAllHeldBackBy(behind);
        if (supported > inForce) {
            // A cluster that was founded by a newer release has no older one to go back to.
            long waitMillis = oldestRelease > inForce ? 0 : ROLLBACK_MILLIS;
            status.setRisesInMillis(Math.max(0, supportedAtMillis + waitMillis - nowMillis));
        }
        return status.build();
    }

    public VersionState save() {
        return VersionState.newBuilder()
                .setInForce(inForce)
                .setSupported(supported)
                .setSupportedAtMillis(supportedAtMillis)
                .setOldestRelease(oldestRelease)
                .build();
    }

    private static boolean supports(Profile profile, int version) {
        return profile.getOldestVersion() <= version && version <= profile.getNewestVersion();
    }
}
