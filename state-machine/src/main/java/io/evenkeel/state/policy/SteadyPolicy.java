package io.evenkeel.state.policy;

import io.evenkeel.proto.internal.PolicyState;
import io.evenkeel.proto.internal.SteadyState;
import io.evenkeel.state.settings.Settings;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Moves a leader that is short of room, once a follower that bore the {@link LeadingCost} would have saved the {@link
 * MovePrice} in its {@link Account}. Of such followers it takes the one with the best {@link LoadForecast}.
 */
final class SteadyPolicy implements Policy {
    /** A starved node wants at least this many times its quota, which a load of 100 cannot show. */
    private static final double STARVED_WEIGHT = 4;

    /** Work causes some load that is not counted as its own: garbage collection, compiling, the kernel's. */
    private static final double OVERHEAD = 0.1;

    /** Without it, the error of a large learned cost passes for a small, lasting gap between equal machines. */
    private static final double LEARNING_ERROR = 0.02;

    private static final double LEAST_MARGIN = 1;

    private final SteadySettings settings;
    private final ByNode<LoadForecast> forecasts = new ByNode<>();
    private final ByNode<Account> accounts = new ByNode<>();
    private final LeadingCost leadingCost;
    private final MovePrice price;

    /** Counts down to 0 through the cooldown, and one cycle more: the first in which a move is allowed. */
    private long cooldownLeft;

    private String leaderId;
    private String predecessor;

    SteadyPolicy(Settings all, SteadyState saved) {
        settings = SteadySettings.of(all);
        saved.getOutlooksMap().forEach((id, forecast) -> forecasts.put(id, new LoadForecast(settings, forecast)));
        saved.getAccountsMap().forEach((id, account) -> accounts.put(id, new Account(settings, account)));
        leadingCost = new LeadingCost(settings, saved.getLeadingCost());
        price = new MovePrice(settings, saved.getPrice());
        cooldownLeft = Math.min(settings.cooldown() + 1L, saved.getCooldownCycles());
        leaderId = saved.getLeader();
        predecessor = saved.getPredecessor();
    }

    @Override
    public void observe(Round round) {
        cooldownLeft = Math.max(0, cooldownLeft - 1);
        price.fade();
        round.nodes().forEach(reading -> track(reading, round));
        if (cooldownLeft == 1) {
            leadingCost.learn(level(predecessor, settings.cooldown()), level(leaderId, settings.cooldown()));
        }
        Reading leader = round.leader();
        if (leader == null || !leader.hasLoad()) {
            return;
        }
        leaderId = leader.id();
        leadingCost.observe(leader, round.elapsedMillis());
        for (Reading reading : round.nodes()) {
            if (reading.hasLoad() && reading.id().equals(predecessor)) {
                price.credit(settings.saving(reading.load() + leadingCost.value(), leader.load()));
            }
            // One late sample must not put the best follower behind a worse one.
            Reading follower = reading.bridged();
            if (cooldownLeft <= settings.headStart() && follower.hasLoad() && round.challenges(follower)) {
                post(leader, follower);
            }
        }
    }

    @Override
    public Verdict verdict(Round round, Reading leader) {
        SteadyVerdicts say =
                new SteadyVerdicts(settings, leader, leadingCost.trusted(), leadingCost.doubted(), price.value());
        if (cooldownLeft > 0) {
            return say.coolingDown(cooldownLeft);
        }
        if (!leader.hasLoad()) {
            return say.sampleMissing();
        }
        List<Reading> contenders = round.nodes().stream()
                .map(Reading::bridged)
                .filter(reading -> contends(reading, leader))
                .sorted(Comparator.comparingDouble(this::forecast))
                .toList();
        for (Reading follower : contenders) {
            if (hasPaid(follower, leader)) {
                return say.move(follower, account(follower.id()));
            }
        }
        return contenders.stream()
                .max(Comparator.comparingDouble(
                        follower -> account(follower.id()).balance()))
                .map(nearest -> say.notYet(nearest, account(nearest.id())))
                .orElseGet(say::noContender);
    }

    @Override
    public void leaderChanged(Succession succession) {
        Account winner = account(succession.to());
        boolean asked = succession.cause() == Succession.Cause.VERDICT;
        boolean test = asked && leadingCost.doubted() > winner.gap();
        if (asked && !test) {
            price.moved(winner.gap());
        } else {
            price.overtaken();
        }
        if (succession.wasChosen()) {
            // The old leader's level is that of the overload, not of the calm before it.
            long overload = winner.streakCycles() > 0 ? winner.streakCycles() : Long.MAX_VALUE;
            leadingCost.watch(level(succession.from(), overload), level(succession.to(), Long.MAX_VALUE), test);
        }
        cooldownLeft = succession.wasChosen() ? settings.cooldown() + 1L : 0;
        predecessor = succession.from();
        leaderId = succession.to();
        accounts.clear();
    }

    @Override
    public void forget(String id) {
        forecasts.remove(id);
        accounts.remove(id);
    }

    @Override
    public double burden(String id, double recentLoad, double priority) {
        double own = id.equals(leaderId) ? Math.max(0, recentLoad - leadingCost.value()) : recentLoad;
        return own - settings.priorityWorth() * priority;
    }

    @Override
    public Map<String, Double> figures() {
        Map<String, Double> figures = new TreeMap<>();
        figures.put("comfort", settings.comfort());
        figures.put("leader_cost", leadingCost.value());
        figures.put("price", price.value());
        figures.put("cooldown_cycles", (double) cooldownLeft);
        Mean averages = new Mean();
        forecasts.values().forEach(forecast -> averages.add(forecast.average()));
        if (averages.count() > 0) {
            figures.put("cluster_average", averages.value());
        }
        return figures;
    }

    @Override
    public Optional<NodeFigures> figuresOf(String id) {
        Account account = account(id);
        return Optional.ofNullable(forecasts.get(id))
                .map(forecast -> new NodeFigures(
                        forecast.average(),
                        Map.of(
                                "account", account.balance(),
                                "qualified_cycles", (double) account.qualifiedCycles(),
                                "forecast", forecast.forecast(leadingCost.learned())),
                        account.balance() > 0 && account.qualifiedCycles() > 0));
    }

    @Override
    public PolicyState save() {
        SteadyState.Builder saved = SteadyState.newBuilder()
                .setLeadingCost(leadingCost.save())
                .setPrice(price.save())
                .setCooldownCycles(cooldownLeft)
                .setLeader(leaderId)
                .setPredecessor(predecessor);
        forecasts.forEach((id, forecast) -> saved.putOutlooks(id, forecast.save()));
        accounts.forEach((id, account) -> saved.putAccounts(id, account.save()));
        return PolicyState.newBuilder().setSteady(saved).build();
    }

    private void track(Reading reading, Round round) {
        boolean leads = round.leads(reading);
        if (reading.silent()) {
            forecasts.remove(reading.id());
        } else if (reading.hasLoad()) {
            forecasts.computeIfAbsent(reading.id(), this::forecastOf).observe(reading, leads, leadingCost.learned());
        }
        if (leads && reading.silent()) {
            accounts.clear();
        } else if (!reading.candidate()) {
            accounts.remove(reading.id());
        }
    }

    private void post(Reading leader, Reading follower) {
        Account account = accounts.computeIfAbsent(follower.id(), this::account);
        double saving = saving(leader, follower);
        if (saving <= 0) {
            price.streakEnded(account);
        }
        account.post(saving, forecast(leader) - forecast(follower) > 2 * margin(leader, follower), price.value());
    }

    private boolean contends(Reading follower, Reading leader) {
        return account(follower.id()).balance() > 0
                && follower.hasLoad()
                && Math.max(follower.load(), forecastOf(follower.id()).average()) <= settings.ceiling()
                && saving(leader, follower) >= 0;
    }

    private boolean hasPaid(Reading follower, Reading leader) {
        Account account = account(follower.id());
        boolean rescues = settings.isStarved(leader) && asLeader(follower, leader) <= settings.ceiling();
        return price.isMetBy(account) || (rescues && STARVED_WEIGHT * account.balance() >= price.value());
    }

    private double saving(Reading leader, Reading follower) {
        return settings.saving(leader.load(), asLeader(follower, leader));
    }

    /**
     * The margin is put on the follower's load, so it costs nothing while that follower would have room to spare. A gap
     * that the long averages show too is no noise, and is taken off the margin.
     */
    private double asLeader(Reading follower, Reading leader) {
        double overhead = leader.partialCost() ? OVERHEAD * leadingCost.measured() : 0;
        double cost = leadingCost.trusted() + overhead + LEARNING_ERROR * leadingCost.learned();
        double usualGap = Math.max(0, usual(leader) - usual(follower));
        return follower.load() + cost + Math.max(LEAST_MARGIN, margin(leader, follower) - usualGap);
    }

    private double usual(Reading reading) {
        return forecastOf(reading.id()).usual(leadingCost.learned());
    }

    private double margin(Reading leader, Reading follower) {
        double one = forecastOf(leader.id()).noise();
        double other = forecastOf(follower.id()).noise();
        return LEAST_MARGIN + Math.sqrt((one * one + other * other) / 2) / 2;
    }

    private double forecast(Reading reading) {
        return forecastOf(reading.id()).forecast(leadingCost.learned()) - settings.priorityWorth() * reading.priority();
    }

    private SteadyState.@Nullable Level level(String id, long cycles) {
        LoadForecast forecast = forecasts.get(id);
        return forecast == null ? null : forecast.level(cycles);
    }

    /** A blank one for a node that has none. */
    private LoadForecast forecastOf(String id) {
        LoadForecast forecast = forecasts.get(id);
        return forecast != null ? forecast : new LoadForecast(settings, SteadyState.Outlook.getDefaultInstance());
    }

    /** An empty one for a node that has none. */
    private Account account(String id) {
        Account account = accounts.get(id);
        return account != null ? account : new Account(settings, SteadyState.Account.getDefaultInstance());
    }
}
