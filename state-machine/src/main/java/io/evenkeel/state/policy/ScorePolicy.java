package io.evenkeel.state.policy;

import io.evenkeel.proto.internal.PolicyState;
import io.evenkeel.proto.internal.ScoreState;
import io.evenkeel.state.settings.Settings;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Scores each node on load, stability and priority, and moves when the leader falls clearly behind the best. */
final class ScorePolicy implements Policy {
    private final ScoreCard.Formula formula;
    private final double switchPenalty;
    private final long holdRank;
    private final double holdMargin;
    private final long persist;
    private final long cooldownMillis;

    private final ByNode<ScoreCard> cards = new ByNode<>();
    private long cooldownLeftMillis;
    private long holdCount;

    /** The node that beats the leader, or empty, and for how many cycles in a row it has. */
    private String challenger;

    private long confirmedCycles;

    ScorePolicy(Settings settings, ScoreState saved) {
        formula = ScoreCard.Formula.of(settings);
        switchPenalty = settings.get(ScoreSettings.SWITCH_PENALTY);
        holdRank = settings.get(ScoreSettings.HOLD_RANK);
        holdMargin = settings.get(ScoreSettings.HOLD_MARGIN);
        persist = settings.get(ScoreSettings.PERSIST);
        cooldownMillis = settings.get(ScoreSettings.COOLDOWN).toMillis();
        saved.getNodesMap().forEach((id, node) -> cards.put(id, new ScoreCard(formula, node)));
        cooldownLeftMillis = Math.min(cooldownMillis, saved.getCooldownMillis());
        holdCount = saved.getHoldCount();
        challenger = saved.getChallenger();
        confirmedCycles = saved.getConfirmedCycles();
    }

    @Override
    public void observe(Round round) {
        double mean = meanLoad(round) / 100;
        for (Reading reading : round.nodes()) {
            cards.computeIfAbsent(reading.id(), this::card).observe(reading, round.elapsedMillis(), mean);
        }
        cooldownLeftMillis = Math.max(0, cooldownLeftMillis - round.elapsedMillis());
        Reading leader = round.leader();
        boolean comparable =
                leader != null && leader.warm() && card(leader.id()).countsInFull();
        String winner = leader != null && comparable && cooldownLeftMillis == 0 ? winnerOver(leader, round) : "";
        confirmedCycles = winner.isEmpty() ? 0 : winner.equals(challenger) ? confirmedCycles + 1 : 1;
        challenger = winner;
        if (comparable && winner.isEmpty()) {
            holdCount++;
        }
    }

    @Override
    public Verdict verdict(Round round, Reading leader) {
        if (cooldownLeftMillis > 0) {
            return Verdict.stay(
                    Verdict.COOLING_DOWN,
                    leader.id() + " has just taken over, and stays for another " + Words.time(cooldownLeftMillis)
                            + ".");
        }
        if (!card(leader.id()).countsInFull()) {
            return Verdict.stay(Verdict.WARMING_UP, "The score of " + leader.id() + " does not yet count in full.");
        }
        if (challenger.isEmpty()) {
            return Verdict.stay(
                    Verdict.LEADER_IS_BEST,
                    describe(leader.id()) + ", in the top " + holdRank + " and within " + Words.number(100 * holdMargin)
                            + "% of the best.");
        }
        String comparison = describe(challenger) + ", while " + describe(leader.id());
        return confirmedCycles >= persist
                ? Verdict.move(challenger, comparison + ".")
                : Verdict.notYet(
                        Verdict.CONFIRMING,
                        comparison + ", for " + confirmedCycles + " of " + persist + " cycles.",
                        (double) confirmedCycles / persist);
    }

    @Override
    public void leaderChanged(Succession succession) {
        card(succession.from()).penalise(switchPenalty);
        cooldownLeftMillis = succession.wasChosen() ? cooldownMillis : 0;
        holdCount = 0;
        challenger = "";
        confirmedCycles = 0;
    }

    @Override
    public void forget(String id) {
        cards.remove(id);
    }

    @Override
    public double burden(String id, double recentLoad, double priority) {
        return -card(id).scoreAt(recentLoad / 100, priority);
    }

    @Override
    public Map<String, Double> figures() {
        Map<String, Double> figures = new TreeMap<>();
        figures.put("hold_count", (double) holdCount);
        figures.put("confirmed_cycles", (double) confirmedCycles);
        figures.put("cooldown_seconds", cooldownLeftMillis / 1_000.0);
        Mean loads = new Mean();
        cards.values().stream().filter(ScoreCard::isKnown).forEach(card -> loads.add(card.load()));
        if (loads.count() > 0) {
            figures.put("cluster_average", loads.value());
        }
        return figures;
    }

    @Override
    public Optional<NodeFigures> figuresOf(String id) {
        return Optional.of(card(id)).filter(ScoreCard::isKnown).map(card -> card.figuresOf(id.equals(challenger)));
    }

    @Override
    public PolicyState save() {
        ScoreState.Builder saved = ScoreState.newBuilder()
                .setCooldownMillis(cooldownLeftMillis)
                .setHoldCount(holdCount)
                .setChallenger(challenger)
                .setConfirmedCycles(confirmedCycles);
        cards.forEach((id, card) -> saved.putNodes(id, card.save()));
        return PolicyState.newBuilder().setScore(saved).build();
    }

    /** The best node if the leader may not hold on against it, else empty. An equal score never unseats a leader. */
    private String winnerOver(Reading leader, Round round) {
        double own = card(leader.id()).score();
        String best = "";
        double bestScore = own;
        int ahead = 0;
        for (Reading reading : round.nodes()) {
            double score = card(reading.id()).score();
            if (round.challenges(reading) && score > own) {
                ahead++;
                if (score > bestScore) {
                    best = reading.id();
                    bestScore = score;
                }
            }
        }
        return ahead < holdRank && bestScore - own < holdMargin * Math.abs(bestScore) ? "" : best;
    }

    private String describe(String id) {
        return id + " scores " + Words.fraction(card(id).score()) + " at a load of " + Words.number(card(id).load());
    }

    /** A blank card for a node that has none. */
    private ScoreCard card(String id) {
        ScoreCard card = cards.get(id);
        return card != null ? card : new ScoreCard(formula, ScoreState.Node.getDefaultInstance());
    }

    private static double meanLoad(Round round) {
        Mean loads = new Mean();
        round.nodes().stream().filter(Reading::hasLoad).forEach(reading -> loads.add(reading.load()));
        return loads.value();
    }
}
