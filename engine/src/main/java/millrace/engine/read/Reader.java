package millrace.engine.read;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Position;
import millrace.api.source.ChangeStream;
import millrace.engine.queue.Parcel;
import millrace.engine.queue.ParcelQueue;
import org.jspecify.annotations.Nullable;

/**
 * Packs the stream's events into parcels, and tells the source what the target has made durable. When caught up, each
 * transaction is a parcel; when behind, many share one.
 */
public final class Reader implements Runnable {
    private static final int PARCEL_BYTES = 256 << 10;

    private static final Duration PATIENCE = Duration.ofMillis(100);

    private final ChangeStream stream;
    private final ParcelQueue queue;
    private final long pieceBytes;
    private final int parcelEvents;
    private final Supplier<Position> durable;
    private final @Nullable Position end;
    private volatile boolean stopped;

    private List<Event> events = new ArrayList<>();
    private long bytes;

    private int committedEvents;
    private long committedBytes;

    /** Reads until stopped, or until it has passed {@code end} if there is one. */
    public Reader(ChangeStream stream, ParcelQueue queue, Supplier<Position> durable, @Nullable Position end) {
        this.stream = stream;
        this.queue = queue;
        this.pieceBytes = Math.max(PARCEL_BYTES, queue.capacity() / 2);
        this.parcelEvents = Math.max(1, queue.mostEvents() / 2);
        this.durable = durable;
        this.end = end;
    }

    /** Ends the queue on return. After a failure, the whole transactions read before it are still delivered. */
    @Override
    public void run() {
        try {
            boolean more = true;
            while (more && !stopped && !stream.hasEnded()) {
                more = take(stream.next());
            }
        } finally {
            try {
                sendCommitted();
            } finally {
                queue.end();
            }
        }
    }

    public void stop() {
        stopped = true;
    }

    private boolean take(@Nullable Event event) {
        if (event == null) {
            sendCommitted();
            stream.acknowledge(durable.get());
        } else if (event instanceof Commit commit) {
            events.add(commit);
            bytes += Parcel.weight(commit);
            committedEvents = events.size();
            committedBytes = bytes;
            if (end != null && commit.position().covers(end)) {
                return false;
            }
            if (bytes >= PARCEL_BYTES || committedEvents >= parcelEvents || !stream.behind()) {
                sendCommitted();
                stream.acknowledge(durable.get());
            }
        } else {
            events.add(event);
            bytes += Parcel.weight(event);
            if (bytes - committedBytes >= pieceBytes || events.size() - committedEvents >= parcelEvents) {
                sendCommitted();
                send(new Parcel(events, bytes, true));
                events = new ArrayList<>();
                bytes = 0;
                stream.acknowledge(durable.get());
            }
        }
        return true;
    }

    private void sendCommitted() {
        if (committedEvents == 0) {
            return;
        }
        List<Event> open = events.subList(committedEvents, events.size());
        List<Event> rest = new ArrayList<>(open);
        open.clear();
        Parcel parcel = new Parcel(events, committedBytes, stream.behind());
        events = rest;
        bytes -= committedBytes;

        committedEvents = 0;
        committedBytes = 0;
        send(parcel);
    }

    private void send(Parcel parcel) {
        while (!stopped && !queue.offer(parcel, PATIENCE)) {
            stream.acknowledge(durable.get());
        }
    }
}
