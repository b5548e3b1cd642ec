package millrace.engine;

import static java.util.Objects.requireNonNull;

import millrace.api.connector.ReplicationException;
import millrace.api.data.Cascade;
import millrace.api.data.Event;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Transaction;
import millrace.api.data.Truncation;
import millrace.api.source.ChangeStream;
import millrace.api.source.Snapshot;
import org.jspecify.annotations.Nullable;

/** Ends a stream ahead of the first transaction that a snapshot does not hold, by a failure of the kind {@code CHANGED}. */
final class Fence {
    private final Snapshot snapshot;
    private volatile boolean reached;

    Fence(Snapshot snapshot) {
        this.snapshot = snapshot;
    }

    Snapshot snapshot() {
        return snapshot;
    }

    /** Whether the stream has given all that the snapshot holds, and failed for that reason. */
    boolean isReached() {
        return reached;
    }

    ChangeStream around(ChangeStream stream) {
        return new ChangeStream.Filter() {
            @Override
            public @Nullable Event next() {
                Event event = stream.next();
                if (event instanceof RowChange change) {
                    admit(change.table(), change.transaction());
                } else if (event instanceof Cascade cascade) {
                    admit(cascade.cause().table(), cascade.cause().transaction());
                } else if (event instanceof Truncation truncation) {
                    admit(truncation.tables().get(0).table(), truncation.transaction());
                }
                return event;
            }

            @Override
            public ChangeStream inner() {
                return stream;
            }
        };
    }

    private void admit(Table table, Transaction transaction) {
        if (!snapshot.position().covers(requireNonNull(transaction.end()))) {
            reached = true;
            throw ReplicationException.changed(table.name());
        }
    }
}
