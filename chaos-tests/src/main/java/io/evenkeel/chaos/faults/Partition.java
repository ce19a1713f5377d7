package io.evenkeel.chaos.faults;

import io.evenkeel.chaos.net.Cut;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

/** The cuts that make up one fault of the network. */
record Partition(List<Cut> cuts) {
    /** The others come in random order. */
    static Partition of(Fault fault, String victim, List<String> others, Random random) {
        List<Cut.Manner> manners = List.of(Cut.Manner.values());
        Cut.Manner manner = manners.get(random.nextInt(manners.size()));
        Set<String> alone = Set.of(victim);
        Set<String> rest = new TreeSet<>(others);
        Set<String> some = new TreeSet<>(others.subList(0, random.nextInt(1, others.size())));
        return new Partition(
                switch (fault) {
                    case ISOLATE -> Cut.bothWays(alone, rest, manner);
                    case ONE_WAY ->
                        List.of(random.nextBoolean() ? new Cut(alone, rest, manner) : new Cut(rest, alone, manner));
                    case PARTIAL -> Cut.bothWays(alone, some, manner);
                    case SPLIT -> {
                        rest.removeAll(some);
                        rest.add(victim);
                        yield Cut.bothWays(rest, some, manner);
                    }
                    default -> throw new IllegalArgumentException(fault + " is no partition");
                });
    }

    String describe() {
        Cut cut = cuts.get(0);
        return String.join(",", cut.from()) + (cuts.size() == 1 ? " -> " : " <-> ") + String.join(",", cut.to()) + " ("
                + cut.manner().name().toLowerCase(Locale.ROOT) + ")";
    }
}
