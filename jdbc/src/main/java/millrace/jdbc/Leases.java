package millrace.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import millrace.api.connector.Daemons;
import millrace.sql.Dialect;
import millrace.sql.OwnTypes;
import millrace.sql.Sql;

/**
 * Stands in for a lock that ends with its connection, which standard SQL lacks. An owner keeps a row fresh, and another
 * process takes over once it is stale. The clocks decide only when: the epoch keeps a former owner from committing.
 */
final class Leases implements AutoCloseable {
    private static final String TABLE = "leases";
    private static final String COLUMNS =
            "name {name} NOT NULL, holder {word} NOT NULL, until_millis {count} NOT NULL, PRIMARY KEY (name)";
    private static final Duration TERM = Duration.ofSeconds(6);
    private static final Duration RENEW_EVERY = Duration.ofSeconds(1);

    private final Connection connection;
    private final Dialect.Control control;
    private final String holder = UUID.randomUUID().toString();
    private final ScheduledExecutorService renewer = Executors.newSingleThreadScheduledExecutor(Daemons.named("lease"));
    private boolean holds;

    /** The connection is its own, in auto-commit mode. */
    Leases(Connection connection, Dialect.Control control) {
        this.connection = connection;
        this.control = control;
    }

    synchronized boolean take(String replication) throws SQLException {
        String table = control.name(TABLE);
        control.setUp(connection, () -> {
            OwnTypes.createIfMissing(connection, control, TABLE, COLUMNS);
            if (Sql.list(connection, "SELECT 1 FROM " + table + " WHERE name = ?", row -> true, replication)
                    .isEmpty()) {
                Sql.update(connection, "INSERT INTO " + table + " VALUES (?, ?, 0)", replication, holder);
            }
        });
        long now = System.currentTimeMillis();
        holds = Sql.update(
                        connection,
                        "UPDATE " + table + " SET holder = ?, until_millis = ? WHERE name = ? AND until_millis < ?",
                        holder,
                        now + TERM.toMillis(),
                        replication,
                        now)
                == 1;
        if (holds) {
            Future<?> unused = renewer.scheduleWithFixedDelay(
                    () -> extendTo(System.currentTimeMillis() + TERM.toMillis()),
                    RENEW_EVERY.toMillis(),
                    RENEW_EVERY.toMillis(),
                    TimeUnit.MILLISECONDS);
        }
        return holds;
    }

    synchronized boolean isTaken(String replication) throws SQLException {
        return control.exists(connection, TABLE)
                && !Sql.list(
                                connection,
                                "SELECT 1 FROM " + control.name(TABLE) + " WHERE name = ? AND until_millis >= ?",
                                row -> true,
                                replication,
                                System.currentTimeMillis())
                        .isEmpty();
    }

    private synchronized void extendTo(long millis) {
        try {
            if (holds) {
                Sql.update(
                        connection,
                        "UPDATE " + control.name(TABLE) + " SET until_millis = ? WHERE holder = ?",
                        millis,
                        holder);
            }
        } catch (SQLException e) {
            // The lease then runs out by itself.
        }
    }

    @Override
    public synchronized void close() {
        renewer.shutdown();
        extendTo(0);
        holds = false;
    }
}
