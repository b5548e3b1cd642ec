package millrace.api.source;

import millrace.api.data.Event;
import millrace.api.data.Position;
import millrace.api.data.Table;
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

    /** Whether it has given all that it ever will. */
    default boolean hasEnded() {
        return false;
    }

    /** Lets it leave out, undecoded, the open transaction's further changes to all tables but this one. */
    default void skipUntilCommit(Table kept) {}

    /** Has it report the progress of a quiet log at once, since someone waits for that. */
    default void reportEagerly() {}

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
        default boolean hasEnded() {
            return inner().hasEnded();
        }

        @Override
        default void skipUntilCommit(Table kept) {
            inner().skipUntilCommit(kept);
        }

        @Override
        default void reportEagerly() {
            inner().reportEagerly();
        }

        @Override
        default void close() {
            inner().close();
        }
    }
}
