package io.evenkeel.internal.membership;

import io.evenkeel.internal.protocol.membership.MemberChanges;
import io.evenkeel.proto.internal.Absentee;
import io.evenkeel.proto.internal.Applicant;
import io.evenkeel.proto.internal.Notice;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.Joiner;
import io.evenkeel.proto.v1.MemberStatus;

/** Adds to a status what the Raft leader has said of who is joining, leaving or silent. */
final class MemberReport {
    private MemberReport() {}

    static void addTo(ClusterStatus.Builder status, Notice notice) {

        for (Absentee absentee : notice.getAbsenteesList()) {
            for (int i = 0; i < status.getMembersCount(); i++) {
                MemberStatus member = status.getMembers(i);
                if (member.getId().equals(absentee.getPeer().getId())) {
                    status.setMembers(i, member.toBuilder().setAbsence(absentee.getLeaving() ? "leaving" : "silent"));
                }
            }
        }
        status.setFailuresTolerated(MemberChanges.failuresTolerated(status.getMembersList()));
        for (Applicant applicant : notice.getApplicantsList()) {
            Joiner.Builder joiner = Joiner.newBuilder()
                    .setId(applicant.getPeer().getId())
                    .setAddress(applicant.getPeer().getAddress());
            status.addJoining(applicant.getObjection().isEmpty() ? joiner : joiner.setWhy(applicant.getObjection()));
        }
    }
}
