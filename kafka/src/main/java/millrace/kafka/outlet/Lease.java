package millrace.kafka.outlet;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import millrace.api.connector.Daemons;
import millrace.api.connector.ReplicationException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a second process from fencing off a writer that is alive. Only that rests on it: two that both took themselves for its holder
 * would take turns, and neither could commit after the other had begun.
 *
 * <p>A contender notes a lease of its own, and then reads all notes. It has won unless another's was renewed shortly before its own, by the
 * broker's clock. Of two that meet, at least one sees the other.
 */
final class Lease {
    private static final String ANY = "lease ";
    private static final String HOLDER = "holder";
    private static final Duration RENEW_EVERY = Duration.ofSeconds(1);
    private static final Duration LASTS = Duration.ofSeconds(5);
    private static final Duration RELEASING = Duration.ofSeconds(2);

    private final ControlTopic control;
    private final String own = ANY + UUID.randomUUID();
    private final ScheduledExecutorService renewals =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("lease"));
    private volatile boolean held;

    Lease(ControlTopic control) {
        this.control = control;
    }

    /** By anyone, as far as this machine's clock can tell. */
    boolean isHeld() {
        Map<String, Long> times = control.noteTimes();
        return times.containsKey(own) || isAnothersAt(times, System.currentTimeMillis());
    }

    boolean acquire() {
        if (isHeld()) {
            return false;
        }
        control.note(Map.of(own, ""));
        Map<String, Long> times = control.noteTimes();
        // A winner may have removed it already.
        Long noted = times.get(own);
        if (noted == null || isAnothersAt(times, noted)) {
            control.note(Collections.singletonMap(own, null));
            return false;
        }
        beginRenewing();
        return true;
    }

    /** Tells a former holder that is still alive, and removes the leases of those that are not. */
    void displaceOthers() {
        Map<String, @Nullable String> changes = new HashMap<>(Map.of(HOLDER, own));
        others(control.notes().keySet()).forEach(lease -> changes.put(lease, null));
        control.note(changes);
    }

    Map<String, String> confirmedNotes() {
        Map<String, String> notes = new HashMap<>(control.notes());
        if (held && !own.equals(notes.get(HOLDER))) {
            throw Transactions.fenced();
        }
        notes.keySet().removeIf(key -> key.equals(HOLDER) || key.startsWith(ANY));
        return notes;
    }

    /**
     * The removal goes by the renewals' thread, so no renewal can follow it. If that is stuck in a send, the lease runs out by itself. Any
     * thread may call this.
     */
    synchronized void release() {
        if (held) {
            held = false;
            CompletableFuture.runAsync(() -> post(null), renewals)
                    .completeOnTimeout(null, RELEASING.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
        renewals.shutdown();
    }

    private synchronized void beginRenewing() {
        if (!renewals.isShutdown()) {
            held = true;
            long every = RENEW_EVERY.toMillis();
            Future<?> unused = renewals.scheduleWithFixedDelay(this::renew, every, every, TimeUnit.MILLISECONDS);
        }
    }

    private void renew() {
        if (held) {
            post("");
        }
    }

    private void post(@Nullable String value) {
        try {
            Future<?> unused = control.post(own, value);
        } catch (ReplicationException e) {
            // The lease then runs out.
        }
    }

    private boolean isAnothersAt(Map<String, Long> times, long now) {
        return others(times.keySet()).anyMatch(lease -> now - requireNonNull(times.get(lease)) < LASTS.toMillis());
    }

    private Stream<String> others(Set<String> notes) {
        return notes.stream().filter(key -> key.startsWith(ANY) && !key.equals(own));
    }
}
