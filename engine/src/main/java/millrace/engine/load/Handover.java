package millrace.engine.load;

import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.SynchronousQueue;
import java.util.function.Consumer;
import millrace.engine.threads.Threads;

/**
 * Has another thread make each thing while the caller's uses the one before. Giving one returns only once the caller is done with all
 * earlier ones. The giver is the one that moves, since some drivers tie a writer to its thread.
 */
final class Handover<T> {
    /** Empty at the end. */
    private final SynchronousQueue<Optional<T>> things = new SynchronousQueue<>();

    private volatile boolean abandoned;

    @FunctionalInterface
    interface Giver<T> {
        boolean giveTo(Consumer<T> taker);
    }

    private Handover() {}

    /** Returns what the giver does. Whichever side fails, both have ended when this throws. */
    static <T> boolean between(Giver<T> giver, Consumer<T> taker) {
        Handover<T> handover = new Handover<>();
        CompletableFuture<Boolean> giving =
                CompletableFuture.supplyAsync(() -> handover.give(giver), Threads.ON_DEMAND);
        try {
            handover.take(taker);
        } catch (RuntimeException | Error e) {
            handover.abandoned = true;
            handover.take(unwanted -> {});
            throw e;
        }
        return Threads.await(giving::get);
    }

    private boolean give(Giver<T> giver) {
        try {
            return giver.giveTo(thing -> {
                put(Optional.of(thing));
                if (abandoned) {
                    throw new CancellationException();
                }
            });
        } finally {
            put(Optional.empty());
        }
    }

    private void put(Optional<T> thing) {
        Threads.await(() -> {
            things.put(thing);
            return thing;
        });
    }

    private void take(Consumer<T> taker) {
        for (Optional<T> next = Threads.await(things::take); next.isPresent(); next = Threads.await(things::take)) {
            taker.accept(next.get());
        }
    }
}
