package millrace.postgres.capture;

import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Position;
import millrace.api.source.ChangeStream;
import millrace.api.source.Log.Backlog;
import millrace.postgres.session.GulpingSocketFactory;
import millrace.postgres.session.Quote;
import millrace.postgres.session.Server;
import millrace.postgres.session.SharedConnection;
import millrace.postgres.session.SqlStates;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/** The replication slot by which the source keeps its log for one replication. */
record Slot(Server server, SharedConnection catalog, String name) {
    private static final String BACKLOG = """
            SELECT (SELECT pg_current_wal_lsn() - restart_lsn FROM pg_replication_slots WHERE slot_name = ?),
              pg_current_wal_flush_lsn(), clock_timestamp(), current_setting('max_slot_wal_keep_size'),
              coalesce(current_setting('idle_replication_slot_timeout', true), '0')
            """;

    private static final int TRIES = 12;

    ExportedSnapshot create() {
        try {
            return ExportedSnapshot.ofNewSlot(server, name, false);
        } catch (SQLException e) {
            throw server.translate(e, "create the replication slot");
        }
    }

    /** Has a stream opened on it. The server takes a moment to notice that the last one has ended. */
    ChangeStream tap(Function<WalStream.Tap, ChangeStream> opening) {
        for (int tries = 1; ; tries++) {
            try {
                return opening.apply(
                        new WalStream.Tap(server.connectForReplication(), GulpingSocketFactory.latest(), name));
            } catch (SQLException e) {
                throw server.translate(e, "read the log");
            } catch (ReplicationException e) {
                if (tries == TRIES
                        || !(e.getCause() instanceof SQLException cause
                                && SqlStates.IN_USE.equals(cause.getSQLState()))) {
                    throw e;
                }
                LockSupport.parkNanos(Duration.ofMillis(20L * tries).toNanos());
            }
        }
    }

    /** The offset up to which it has been told that all is applied. */
    long confirmed() {
        return catalog.get(
                "check the slot",
                connection -> Sql.one(
                        connection,
                        "SELECT confirmed_flush_lsn FROM pg_replication_slots WHERE slot_name = ?",
                        row -> Lsn.parse(row.getString(1)).offset(),
                        name));
    }

    Backlog backlog(@Nullable Position applied) {
        return catalog.get(
                "measure the log",
                connection -> Sql.one(
                        connection,
                        BACKLOG,
                        row -> new Backlog(
                                row.getLong(1),
                                applied == null
                                        ? 0
                                        : Math.max(
                                                0, Lsn.parse(row.getString(2)).offset() - Lsn.offsetOf(applied)),
                                row.getObject(3, OffsetDateTime.class).toInstant(),
                                retention(row.getString(4), row.getString(5))),
                        name));
    }

    private static String retention(String maxSize, String idleTimeout) {
        String bySize = maxSize.equals("-1")
                ? "until it is applied, however large it grows (max_slot_wal_keep_size is -1)"
                : "until it is applied or exceeds " + maxSize + " (max_slot_wal_keep_size)";
        return idleTimeout.equals("0")
                ? bySize
                : bySize + ", and for at most " + idleTimeout + " with no run (idle_replication_slot_timeout)";
    }

    /** Returns whether there was one. */
    boolean drop() {
        String slot =
                " FROM pg_replication_slots WHERE database = current_database() AND slot_name = " + Quote.literal(name);
        boolean found = catalog.get("find the slot", connection -> Sql.holds(connection, "SELECT true" + slot));
        if (found) {
            catalog.execute(
                    "end the slot's reader", "SELECT pg_terminate_backend(active_pid, 10000)" + slot + " AND active");
            catalog.execute("drop the slot", "SELECT pg_drop_replication_slot(slot_name)" + slot);
        }
        return found;
    }
}
