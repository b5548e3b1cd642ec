package millrace.engine.report;

import java.util.function.LongSupplier;

/** Shows what a running replication is at, without asking a database. Any of its threads may call it, and for every unit of work. */
public interface Gauge {
    Gauge NONE = new Gauge() {};

    /** What a replication spends its time on. */
    enum State {
        CONNECTING,
        STANDING_BY,
        SETTING_UP,
        FOLLOWING,
        PAUSED,
        /** For its next cycle or refresh. */
        WAITING,
        RETRYING,
        STOPPED,
        FAILED
    }

    default void enter(State state) {}

    /** Enters {@code FOLLOWING} on a new stream. Any thread may ask how many of its {@code changes} are committed. */
    default void follow(LongSupplier changes) {}

    /** Applies a unit of work whose last commit was at this time, by the source's clock. */
    default void time(long epochMicros, Runnable apply) {
        apply.run();
    }
}
