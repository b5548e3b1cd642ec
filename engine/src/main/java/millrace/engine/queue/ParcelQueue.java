package millrace.engine.queue;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import millrace.engine.threads.Threads;
import org.jspecify.annotations.Nullable;

/** A first-in, first-out queue for one producer and one consumer, bounded by the bytes and the events that it holds. */
public final class ParcelQueue {
    private final long capacity;
    private final int mostEvents;
    private final Deque<Parcel> parcels = new ArrayDeque<>();
    private long bytes;
    private long events;
    private boolean producerIsIdle;
    private boolean woken;
    private boolean ended;

    public ParcelQueue(long capacity, int mostEvents) {
        this.mostEvents = mostEvents;
        this.capacity = capacity;
    }

    public long capacity() {
        return capacity;
    }

    public int mostEvents() {
        return mostEvents;
    }

    /** Adds a parcel unless the queue stays full for this long. An empty queue takes a parcel of any size. */
    public synchronized boolean offer(Parcel parcel, Duration patience) {
        producerIsIdle = true;
        if (!awaitUntil(
                () -> parcels.isEmpty()
                        || (bytes + parcel.bytes() <= capacity
                                && events + parcel.events().size() <= mostEvents),
                patience)) {
            return false;
        }
        producerIsIdle = !parcel.behind();
        parcels.add(parcel);
        bytes += parcel.bytes();
        events += parcel.events().size();
        notifyAll();
        return true;
    }

    /** The next parcel, or null after this long, a {@link #wake} or the {@link #end}. */
    public synchronized @Nullable Parcel poll(Duration patience) {
        boolean unused = awaitUntil(() -> !parcels.isEmpty() || woken || ended, patience);
        woken = false;
        Parcel parcel = parcels.poll();
        if (parcel != null) {
            bytes -= parcel.bytes();
            events -= parcel.events().size();
            notifyAll();
        }
        return parcel;
    }

    /** Makes the consumer look up from its wait. */
    public synchronized void wake() {
        woken = true;
        notifyAll();
    }

    /** Says that no more parcels will come. */
    public synchronized void end() {
        ended = true;
        notifyAll();
    }

    public synchronized boolean isEmpty() {
        return parcels.isEmpty();
    }

    /** Whether the producer waits for room, or has no more for now. */
    public synchronized boolean isStalled() {
        return producerIsIdle || ended;
    }

    public synchronized boolean isExhausted() {
        return ended && parcels.isEmpty();
    }

    private synchronized boolean awaitUntil(BooleanSupplier holds, Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        return Threads.await(() -> {
            while (!holds.getAsBoolean()) {
                long left = deadline - System.nanoTime();
                if (left <= 0) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
            return true;
        });
    }
}
