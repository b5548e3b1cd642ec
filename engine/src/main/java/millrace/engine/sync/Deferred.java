package millrace.engine.sync;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import millrace.api.data.Event;
import millrace.api.data.Position;
import millrace.api.source.ChangeStream;
import org.jspecify.annotations.Nullable;

/**
 * The branch's log, left unread while the hub's backlog comes down. None of its changes could be settled before that is done, and decoding
 * the backlog's own rows would slow the server that is taking them.
 *
 * @param backlogEnd where the hub's log ended as the round began
 */
record Deferred(ChangeStream inner, Journal journal, Position backlogEnd) implements ChangeStream.Filter {
    /** The journal is pruned only as the branch's log is read. */
    private static final long MOST_JOURNAL_BYTES = 1 << 30;

    private static final Duration REST = Duration.ofMillis(10);

    @Override
    public @Nullable Event next() {
        if (journal.isFilling(backlogEnd, MOST_JOURNAL_BYTES)) {
            LockSupport.parkNanos(REST.toNanos());
            return null;
        }
        return inner.next();
    }
}
