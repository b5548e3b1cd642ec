package millrace.postgres.capture;

import java.sql.Connection;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import millrace.api.connector.Daemons;
import millrace.api.connector.ReplicationException;
import millrace.postgres.session.Server;
import millrace.postgres.session.SharedConnection;
import millrace.sql.Sql;

/**
 * Keeps the server from taking a running replication's slot for abandoned. No stream reads it during a load or a pause, and under
 * {@code idle_replication_slot_timeout} its log would then be discarded. To advance it to where it stands counts as a use.
 */
public final class SlotKeeper implements AutoCloseable {
    /** Gives the milliseconds until the next look. The setting may change at any time. */
    private static final String LOOK = """
            SELECT least(extract(epoch FROM nullif(timeout, '0') / 4), 30) * 1000,
              (SELECT pg_replication_slot_advance(slot_name, confirmed_flush_lsn) FROM pg_replication_slots
                WHERE slot_name = ? AND invalidation_reason IS NULL AND inactive_since < now() - nullif(timeout, '0') / 4)
            FROM CAST(current_setting('idle_replication_slot_timeout') AS interval) timeout
            """;

    private static final Duration FIRST_WAIT = Duration.ofSeconds(2);

    private final Server server;
    private final AtomicBoolean started = new AtomicBoolean();
    private volatile SharedConnection catalog;
    private volatile String slot = "";
    private volatile boolean closed;

    public SlotKeeper(Server server, SharedConnection catalog) {
        this.server = server;
        this.catalog = catalog;
    }

    /** Keeps it from now until this is closed. */
    void keep(String name) {
        slot = name;
        if (server.expiresIdleSlots() && !started.getAndSet(true)) {
            lookAfter(FIRST_WAIT.toMillis());
        }
    }

    private void lookAfter(long millis) {
        CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS, Daemons.onePerTask("slot"))
                .execute(() -> {
                    if (!closed) {
                        lookAfter(look());
                    }
                });
    }

    private long look() {
        try {
            // A paused run does not use the source, so it would not notice that a restart has ended its connection.
            if (catalog.get("keep the slot", Connection::isClosed)) {
                catalog = new SharedConnection(server);
            }
            return catalog.get("keep the slot", connection -> Sql.one(connection, LOOK, row -> row.getLong(1), slot));
        } catch (ReplicationException e) {
            // The server is away, or a stream has just taken the slot.
            return FIRST_WAIT.toMillis();
        }
    }

    @Override
    public void close() {
        closed = true;
    }
}
