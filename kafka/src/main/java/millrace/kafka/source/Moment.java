package millrace.kafka.source;

import java.util.concurrent.TimeUnit;

/**
 * When a change was made, for its order among a topic's partitions. The producer's clock says that, unless it has been set back. So the
 * database's log goes first, unless the database's clock contradicts it: a log's positions start anew after a failover.
 *
 * @param nanos when its record was produced
 * @param logged its position in the database's log, or 0
 * @param sourceMicros by the database's clock
 */
record Moment(long nanos, long logged, long sourceMicros) {
    static final Moment NEVER = at(0);

    /** For a copy that may hold rows, of which nothing is known. */
    static final Moment SOME_TIME = at(1);

    static Moment at(long nanos) {
        return new Moment(nanos, 0, 0);
    }

    static long nowNanos() {
        return TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
    }

    static Moment parse(String text) {
        String[] parts = text.split(":", -1);
        long nanos = Long.parseLong(parts[0]);
        return parts.length == 1 ? at(nanos) : new Moment(nanos, Long.parseLong(parts[1]), Long.parseLong(parts[2]));
    }

    boolean isBefore(Moment other) {
        return isLoggedBefore(other) || (nanos < other.nanos && !other.isLoggedBefore(this));
    }

    boolean isLoggedBefore(Moment other) {
        return other.liesBeyond(this) && sourceMicros <= other.sourceMicros;
    }

    /** Whether a truncation has undone it. One that lies beyond that in the log stands, whatever the clocks say. */
    boolean isUndoneBy(Moment truncation) {
        return isBefore(truncation) && !liesBeyond(truncation);
    }

    /** Whether it is the same change, which a producer may send again after a crash. */
    boolean repeats(Moment other) {
        return logged > 0 && logged == other.logged && sourceMicros == other.sourceMicros;
    }

    private boolean liesBeyond(Moment other) {
        return other.logged > 0 && logged > other.logged;
    }

    @Override
    public String toString() {
        return logged == 0 ? String.valueOf(nanos) : nanos + ":" + logged + ":" + sourceMicros;
    }
}
