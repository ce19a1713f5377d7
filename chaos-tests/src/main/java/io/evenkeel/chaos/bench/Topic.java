package io.evenkeel.chaos.bench;

import io.evenkeel.chaos.bench.section.Failover;
import io.evenkeel.chaos.bench.section.Gap;
import io.evenkeel.chaos.bench.section.GarbageCollection;
import io.evenkeel.chaos.bench.section.GetLeader;
import io.evenkeel.chaos.bench.section.Idle;
import io.evenkeel.chaos.bench.section.IsValid;
import io.evenkeel.chaos.bench.section.Launch;
import io.evenkeel.chaos.bench.section.Plan;
import io.evenkeel.chaos.bench.section.Quiet;
import io.evenkeel.chaos.bench.section.Scaling;
import io.evenkeel.chaos.bench.section.Section;
import io.evenkeel.chaos.bench.section.Starved;
import io.evenkeel.chaos.bench.section.Watchers;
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
    GC("A leader under heap pressure", GarbageCollection::new),
    FAILOVER("Failover", Failover::new),
    STARVED("A leader starved of CPU", Starved::new),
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
