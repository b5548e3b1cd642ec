package millrace.engine.write;

import java.time.Duration;
import millrace.api.target.Pace;
import millrace.engine.plan.Strategy;

/**
 * How units of work are cut and applied.
 *
 * @param connections how many a parallel strategy uses. The net effect uses up to two.
 * @param threshold the number of changes at which a unit closes
 * @param maxPercent how far one transaction may grow a unit, in percent of the threshold, before it goes in source order
 * @param unitBytes the memory of one unit. Two are held at once: one that is being applied, and one that grows. Units that
 *     overlap are smaller, since there are three.
 * @param cycle see {@link Pace#cycle()}
 */
public record ApplySettings(
        Strategy strategy,
        int connections,
        int threshold,
        int imageBuilders,
        int maxPercent,
        long unitBytes,
        Duration cycle) {
    public static final ApplySettings DEFAULT = of(Strategy.NET_EFFECT);

    /** The more a unit holds, the more it condenses, so memory is the only limit. */
    private static final int CONDENSING_THRESHOLD = 1_000_000;

    /** Each version of a hot row slows the next update of it, until the unit commits. */
    static final int ORDERED_THRESHOLD = 12_000;

    private static final long UNIT_BYTES = 112 << 20;

    /** Where nothing condenses, a unit need only be worth its commit. A larger one would leave the source idle while it is written. */
    private static final long UNCONDENSED_BYTES = 20 << 20;

    /** With no cycle. */
    public ApplySettings(
            Strategy strategy, int connections, int threshold, int imageBuilders, int maxPercent, long unitBytes) {
        this(strategy, connections, threshold, imageBuilders, maxPercent, unitBytes, Duration.ZERO);
    }

    /** The defaults that suit a strategy. */
    public static ApplySettings of(Strategy strategy) {
        return new ApplySettings(
                strategy, 3, strategy.condenses() ? CONDENSING_THRESHOLD : ORDERED_THRESHOLD, 4, 1_000, UNIT_BYTES);
    }

    /** For a Writer that has only a part of the process's memory and threads. */
    public ApplySettings within(long bytes, int builders) {
        return new ApplySettings(strategy, connections, threshold, builders, maxPercent, bytes);
    }

    /** With every change, in source order. */
    public ApplySettings serial() {
        return new ApplySettings(
                Strategy.SERIAL,
                connections,
                Math.min(threshold, ORDERED_THRESHOLD),
                imageBuilders,
                maxPercent,
                unitBytes);
    }

    /** Within what the target allows. One that takes every change has no hot rows, so it keeps the threshold. */
    public ApplySettings at(Pace pace) {
        return new ApplySettings(
                pace.everyChange() ? Strategy.SERIAL : strategy,
                Math.min(connections, pace.writers()),
                threshold,
                imageBuilders,
                maxPercent,
                pace.everyChange() ? Math.min(unitBytes, UNCONDENSED_BYTES) : unitBytes,
                pace.cycle());
    }

    /** The most changes that a unit may reorder. */
    long cap() {
        return (long) threshold * maxPercent / 100;
    }
}
