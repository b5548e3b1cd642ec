package millrace.stage;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import millrace.api.connector.Daemons;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Event;
import millrace.api.data.Position;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.source.ChangeStream;
import millrace.api.source.Interest;
import millrace.sql.Link;
import millrace.sql.OpenConnections;
import org.jspecify.annotations.Nullable;

/** A stage's changes. A thread of its own reads them ahead, and another records how far they are applied. */
final class StageStream implements ChangeStream {
    private static final int BATCH_BYTES = 256 << 10;
    private static final int BATCHES_AHEAD = 16;
    private static final long WAIT_MILLIS = 100;
    private static final Duration SHORTEST_REST = Duration.ofMillis(5);
    private static final Duration LONGEST_REST = Duration.ofMillis(100);

    /** {@code more} says that the cycle goes on. A batch with a failure is the last. */
    private record Batch(
            List<Event> events, boolean more, @Nullable Throwable failure) {}

    private final BlockingQueue<Batch> batches = new ArrayBlockingQueue<>(BATCHES_AHEAD);
    private final Acknowledger acknowledger;
    private volatile boolean closed;
    private List<Event> gathered = new ArrayList<>();
    private long gatheredBytes;
    private Iterator<Event> current = Collections.emptyIterator();
    private boolean more;

    /** With a {@code limit}, it reads no further than that. */
    StageStream(
            Link shared,
            String subscriber,
            Synchpoints from,
            @Nullable Synchpoints limit,
            Map<Table, Interest> tables) {
        Listing listing = Listing.read(shared, subscriber);
        this.acknowledger = new Acknowledger(
                shared,
                subscriber,
                tables.keySet().stream()
                        .flatMap(table ->
                                Stream.ofNullable(listing.feed(Shape.of(table).feed())))
                        .toList());
        Link link = new Link(shared.dialect);
        Daemons.named("stage")
                .newThread(() -> read(link, new Cycles(link, subscriber, tables, from, limit, this::gather)))
                .start();
    }

    private void read(Link link, Cycles cycles) {
        try {
            for (Duration rest = SHORTEST_REST; !closed; ) {
                if (cycles.next()) {
                    send(cycles.isBehind(), null);
                    rest = SHORTEST_REST;
                } else {
                    LockSupport.parkNanos(rest.toNanos());
                    rest = Collections.min(List.of(rest.multipliedBy(2), LONGEST_REST));
                }
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            send(false, e);
        } finally {
            OpenConnections.end(link.connection, false);
        }
    }

    private void gather(Event event) {
        if (gatheredBytes >= BATCH_BYTES) {
            send(true, null);
        }
        if (closed) {
            throw ReplicationException.retry("the stream was closed");
        }
        gathered.add(event);
        gatheredBytes += Long.SIZE + (event instanceof RowChange change ? change.size() : 0);
    }

    private void send(boolean goesOn, @Nullable Throwable failure) {
        Batch batch = new Batch(failure == null ? gathered : List.of(), goesOn, failure);
        gathered = new ArrayList<>();
        gatheredBytes = 0;
        try {
            while (!closed && !batches.offer(batch, WAIT_MILLIS, TimeUnit.MILLISECONDS)) {
                // Waits for the reader.
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            closed = true;
        }
    }

    @Override
    public @Nullable Event next() {
        if (!current.hasNext()) {
            Batch batch = poll();
            if (batch != null && batch.failure() instanceof Error error) {
                throw error;
            }
            if (batch != null && batch.failure() instanceof RuntimeException failure) {
                throw failure;
            }
            if (batch != null) {
                more = batch.more();
                current = batch.events().iterator();
            }
        }
        return current.hasNext() ? current.next() : null;
    }

    private @Nullable Batch poll() {
        try {
            return batches.poll(WAIT_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ReplicationException.retry("interrupted");
        }
    }

    @Override
    public boolean behind() {
        return more || current.hasNext() || !batches.isEmpty();
    }

    @Override
    public void acknowledge(Position durable) {
        acknowledger.reach((Synchpoints) durable);
    }

    @Override
    public void close() {
        closed = true;
        acknowledger.close();
    }
}
