package millrace.connect.source;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import millrace.api.connector.ReplicationException;
import millrace.engine.threads.Threads;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.TransactionContext;
import org.jspecify.annotations.Nullable;

/** Carries records from the replication's threads to the worker's, and word of each commit back. */
final class Conveyor {
    private static final long MOST_BYTES = 4 << 20;
    private static final long PATIENCE_MILLIS = 200;

    private List<Passing> waiting = new ArrayList<>();
    private List<Passing> taken = List.of();
    private long bytes;
    private @Nullable Passing unconfirmed;
    private boolean closed;

    /** Waits for room. */
    synchronized void put(Passing record) {
        awaitUntil(() -> bytes < MOST_BYTES);
        if (waiting.isEmpty()) {
            notifyAll();
        }
        waiting.add(record);
        bytes += record.size();
    }

    /** Returns once the worker has committed the transaction that this record ends. */
    synchronized void commitWith(Passing last) {
        put(last);
        unconfirmed = last;
        awaitUntil(() -> unconfirmed == null);
    }

    /** The worker has sent all that it took before. */
    synchronized List<SourceRecord> take(TransactionContext transactions) throws InterruptedException {
        taken.forEach(Passing::lighten);
        for (long began = System.nanoTime();
                waiting.isEmpty() && System.nanoTime() - began < PATIENCE_MILLIS * 1_000_000; ) {
            wait(PATIENCE_MILLIS);
        }
        taken = waiting;
        waiting = new ArrayList<>();
        bytes = 0;
        notifyAll();
        for (Passing record : taken) {
            if (record.role == Passing.Role.COMMIT) {
                transactions.commitTransaction(record);
            } else if (record.role == Passing.Role.ABORT) {
                transactions.abortTransaction(record);
            }
        }
        return List.copyOf(taken);
    }

    /** The worker has committed the record's transaction. */
    synchronized void confirm(SourceRecord record) {
        if (record.equals(unconfirmed)) {
            unconfirmed = null;
            notifyAll();
        }
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }

    private void awaitUntil(BooleanSupplier condition) {
        while (!closed && !condition.getAsBoolean()) {
            Threads.await(() -> {
                wait();
                return true;
            });
        }
        if (closed) {
            throw ReplicationException.retry("the task is stopping");
        }
    }
}
