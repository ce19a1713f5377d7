package io.evenkeel.state.policy;

import io.evenkeel.proto.internal.SteadyState;

/** What to expect of one node: its own load lately and usually, and how far it strays from that. */
final class LoadForecast {
    private static final int RECENT = 10;

    /** A node is judged by a bad moment, this many times its noise above its level, since strain comes from peaks. */
    private static final double CAUTION = 2;

    /**
     * A moving average that knows for what share of its time the node led. The cost of leading is taken off when it is
     * read, so a better estimate of that cost corrects the past too.
     */
    private static final class Trend {
        double load;
        double leadingShare;
        double noise;

        Trend(SteadyState.Trend saved) {
            load = saved.getLoad();
            leadingShare = saved.getLeadingShare();
            noise = saved.getNoise();
        }

        void add(double sample, double leading, double surprise, double gain) {
            load += gain * (sample - load);
            leadingShare += gain * (leading - leadingShare);
            if (!Double.isNaN(surprise)) {
                noise += gain * (surprise - noise);
            }
        }

        double ownLoad(double leadingCost) {
            return load - leadingShare * leadingCost;
        }

        SteadyState.Trend.Builder save() {
            return SteadyState.Trend.newBuilder()
                    .setLoad(load)
                    .setLeadingShare(leadingShare)
                    .setNoise(noise);
        }
    }

    private final SteadySettings settings;
    private final SlidingWindow recent;
    private final Trend lately;
    private final Trend usually;
    private long samples;
    private double average;

    LoadForecast(SteadySettings settings, SteadyState.Outlook saved) {
        this.settings = settings;
        recent = new SlidingWindow(RECENT, saved.getRecentList());
        lately = new Trend(saved.getLately());
        usually = new Trend(saved.getUsually());
        samples = saved.getSamples();
        average = saved.getAverage();
    }

    /** @param settling its load is expected to shift, as leadership has just come or gone; that is not noise */
    void observe(Reading reading, boolean leads, boolean settling, double leadingCost) {
        boolean measured = leads && reading.hasLeaderCost();
        double sample = measured ? reading.load() - reading.leaderCost() : reading.load();
        double leading = leads && !measured ? 1 : 0;
        double surprise = samples == 0 || settling
                ? Double.NaN
                : Math.abs(sample - leading * leadingCost - lately.ownLoad(leadingCost));
        samples++;
        double gain = 1.0 / Math.min(samples, settings.window());
        recent.add(reading.load());
        average += gain * (reading.load() - average);
        lately.add(sample, leading, surprise, gain);
        usually.add(sample, leading, surprise, 1.0 / Math.min(samples, settings.memory()));
    }

    /** As measured, with the cost of leading in it. */
    double average() {
        return average;
    }

    double noise() {
        return usually.noise;
    }

    /** Its own load in a bad moment to come. Lower is better. */
    double forecast(double leadingCost) {
        return (lately.ownLoad(leadingCost) + usually.ownLoad(leadingCost)) / 2 + CAUTION * usually.noise;
    }

    /** Where its load has stood over its last few samples, and how sure that is. */
    SteadyState.Level level(long cycles) {
        return SteadyState.Level.newBuilder()
                .setLoad(recent.medianOfLast(cycles))
                .setNoise(lately.noise)
                .build();
    }

    SteadyState.Outlook save() {
        return SteadyState.Outlook.newBuilder()
                .addAllRecent(recent.values())
                .setSamples(samples)
                .setAverage(average)
                .setLately(lately.save())
                .setUsually(usually.save())
                .build();
    }
}
