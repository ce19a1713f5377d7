package io.evenkeel.state.policy;

import io.evenkeel.proto.internal.SteadyState;

/** What to expect of one node: its own load lately and usually, and how far it rises above that. */
final class LoadForecast {
    private static final int RECENT = 10;

    /** A node is judged by a bad moment, this many times its noise above its level, since strain comes from peaks. */
    private static final double CAUTION = 4;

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
            noise += gain * (surprise - noise);
        }

        double ownLoad(double learnedCost) {
            return load - leadingShare * learnedCost;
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

    /** @param learnedCost the part of the cost of leading that no measurement shows */
    void observe(Reading reading, boolean leads, double learnedCost) {
        double sample = leads ? reading.load() - reading.measuredCost() : reading.load();
        double leading = leads && !reading.hasFullCost() ? 1 : 0;
        double rise = samples == 0 ? 0 : sample - leading * learnedCost - lately.ownLoad(learnedCost);
        // A fall is no risk. Rises are half of an even noise, so they count twice.
        double surprise = 2 * Math.max(0, rise);
        samples++;
        double gain = 1.0 / Math.min(samples, settings.window());
        recent.add(sample);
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

    /** Its own load in the long run. */
    double usual(double learnedCost) {
        return usually.ownLoad(learnedCost);
    }

    /** Its own load in a bad moment to come. Lower is better. */
    double forecast(double learnedCost) {
        return Math.max(lately.ownLoad(learnedCost), usual(learnedCost)) + CAUTION * usually.noise;
    }

    /** Where its load, less any measured cost, has stood over its last few samples. */
    SteadyState.Level level(long cycles) {
        return SteadyState.Level.newBuilder()
                .setLoad(recent.medianOfLast(cycles))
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
