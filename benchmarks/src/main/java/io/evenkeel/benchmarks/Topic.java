package io.evenkeel.benchmarks;

import io.evenkeel.benchmarks.section.Disks;
import io.evenkeel.benchmarks.section.Failover;
import io.evenkeel.benchmarks.section.Gap;
import io.evenkeel.benchmarks.section.GarbageCollection;
import io.evenkeel.benchmarks.section.GetLeader;
import io.evenkeel.benchmarks.section.Idle;
import io.evenkeel.benchmarks.section.IdleJobs;
import io.evenkeel.benchmarks.section.IsValid;
import io.evenkeel.benchmarks.section.Launch;
import io.evenkeel.benchmarks.section.ManyJobs;
import io.evenkeel.benchmarks.section.Plan;
import io.evenkeel.benchmarks.section.Quiet;
import io.evenkeel.benchmarks.section.RealLoad;
import io.evenkeel.benchmarks.section.Scaling;
import io.evenkeel.benchmarks.section.Section;
import io.evenkeel.benchmarks.section.Starved;
import io.evenkeel.benchmarks.section.Watchers;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/** The sections, in the order in which they run. Those that noise would spoil most come first. */
enum Topic {
    LAUNCH("Launch to first leader", Launch::new),
    IS_VALID("Checking a lease", IsValid::new),
    GET_LEADER("GetLeader", GetLeader::new),
    GAP("Gap in a planned hand-over", Gap::new),
    WATCHERS("Watchers", Watchers::new),
    JOBS("Many jobs", ManyJobs::new),
    IDLE_JOBS("An idle node with many jobs", IdleJobs::new),
    GC("A leader under heap pressure", GarbageCollection::new),
    DISKS("Disks that stall, fill or are slow", Disks::new),
    FAILOVER("Failover", Failover::new),
    STARVED("A leader starved of CPU", Starved::new),
    REAL_LOAD("Real work among real neighbours", RealLoad::new),
    SCALING("From few nodes to many", Scaling::new),
    QUIET("Needless changes", Quiet::new),
    IDLE("An idle node of three", Idle::new);

    /** All but the two that take ten minutes each. */
    static final Set<Topic> USUAL = EnumSet.complementOf(EnumSet.of(GC, QUIET));

    final String title;

    @SuppressWarnings("ImmutableEnumChecker") // Constructors, which hold nothing.
    final Function<Plan, Section> section;

    Topic(String title, Function<Plan, Section> section) {
        this.title = title;
        this.section = section;
    }

    /** Whether it mostly waits, so that later sections can warm up beside it. */
    boolean bearsCompany() {
        return compareTo(FAILOVER) >= 0;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
