package millrace.api.source;

import millrace.api.data.Event;
import millrace.api.data.Position;
import org.jspecify.annotations.Nullable;

/**
 * Committed transactions, whole and in commit order. One thread reads it, and calls {@link #acknowledge} several times
 * a second even while it is not reading, so that the source hears from it.
 */
public interface ChangeStream extends AutoCloseable {
    /**
     * The next event, or null if none came within a fraction of a second. While the followed tables are quiet, commits
     * with no changes report the log's progress. A change that does not fit its table is a failure of the
     * kind {@code CHANGED} or {@code STALE}.
     */
    @Nullable
    Event next();

    /** Whether more is known to be waiting, so that larger units of work will pay. */
    boolean behind();

    /** Lets the source discard its log up to here. Nothing else does. Cheap to repeat. */
    void acknowledge(Position durable);

    /** Any thread may call this. */
    @Override
    void close();

    /** One that makes its events from another's, and leaves all else to that one. */
    interface Filter extends ChangeStream {
        ChangeStream inner();

        @Override
        default boolean behind() {
            return inner().behind();
        }

        @Override
        default void acknowledge(Position durable) {
            inner().acknowledge(durable);
        }

        @Override
        default void close() {
            inner().close();
        }
    }
}
