package millrace.mysql.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import millrace.api.connector.Daemons;
import millrace.api.connector.ReplicationException;
import millrace.api.data.ValueType;
import millrace.mysql.session.Failures;
import millrace.mysql.session.Server;
import millrace.mysql.session.Sight;
import millrace.mysql.values.TypeTable;
import millrace.sql.Dialect;
import millrace.sql.Sql;
import millrace.sql.match.Naming;
import millrace.sql.values.Texts;

/** Keeps the control tables in the target's database under a prefix, and locks by the server's named locks. */
final class MysqlControl implements Dialect.Control {
    /** The server answers from a cache of its transactions, which it renews only after a tenth of a second with no question. */
    private static final long ASK_EVERY_NANOS = Duration.ofMillis(250).toNanos();

    private static final Duration PING_EVERY = Duration.ofSeconds(15);

    private final ScheduledExecutorService pings = Executors.newSingleThreadScheduledExecutor(Daemons.named("ping"));
    private final MysqlFlavor flavor;
    private long lastAskedNanos = System.nanoTime();

    MysqlControl(MysqlFlavor flavor) {
        this.flavor = flavor;
    }

    @Override
    public String identity(Connection connection) throws SQLException {
        return Server.identity(connection);
    }

    @Override
    public String name(String table) {
        return Naming.OWN + "_" + table;
    }

    @Override
    public String declare(ValueType type) {
        return TypeTable.declare(type, 0, true);
    }

    @Override
    public String tableOptions() {
        return flavor.tableOptions();
    }

    @Override
    public boolean exists(Connection connection, String table) throws SQLException {
        return Sql.holds(
                connection,
                "SELECT true FROM information_schema.tables WHERE table_schema = database() AND table_name = ?",
                name(table));
    }

    @Override
    public boolean mayBeHidden(Connection connection, String table) {
        return !Sight.perhapsHidden(connection, List.of(name(table))).isEmpty();
    }

    @Override
    public void setUp(Connection connection, Sql.Action work) throws SQLException {
        if (!Sql.holds(connection, "SELECT get_lock(?, 60)", lock(""))) {
            throw ReplicationException.retry("another process is setting up Millrace's own tables");
        }
        work.run();
        connection.commit();
        Sql.holds(connection, "SELECT release_lock(?)", lock(""));
    }

    @Override
    public boolean tryLock(Connection connection, String replication) throws SQLException {
        if (!Sql.holds(connection, "SELECT get_lock(?, 0)", lock(replication))) {
            return false;
        }
        // The server would take hours to notice that the owner's machine is gone.
        Sql.execute(connection, "SET wait_timeout = " + 4 * PING_EVERY.toSeconds());
        pingLater(connection);
        return true;
    }

    /** A ping waits for its turn on the connection, so each owner has a thread for it. */
    private void pingLater(Connection connection) {
        Future<?> unused = pings.schedule(
                () -> {
                    if (connection.isValid(0)) {
                        pingLater(connection);
                    } else {
                        pings.shutdown();
                    }
                    return true;
                },
                PING_EVERY.toSeconds(),
                TimeUnit.SECONDS);
    }

    @Override
    public boolean isLocked(Connection connection, String replication) throws SQLException {
        return Sql.holds(connection, "SELECT is_used_lock(?) IS NOT NULL", lock(replication));
    }

    /** A quoted number would be compared as a double. */
    @Override
    public String comparand(Object value) {
        Object bound = TypeTable.bindable(value);
        if (bound instanceof String text) {
            return "_utf8mb4 " + literal(text.getBytes(UTF_8));
        }
        return bound instanceof byte[] bytes ? literal(bytes) : Texts.print(bound);
    }

    @Override
    public void beginView(Connection connection) throws SQLException {
        connection.commit();
        connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        Sql.execute(connection, "START TRANSACTION WITH CONSISTENT SNAPSHOT");
    }

    /** No session can ask for a commit that waits for the disk. */
    @Override
    public void awaitDurable(Connection connection) throws SQLException {
        Durability.await(connection, name("format"));
    }

    @Override
    public long session(Connection connection) throws SQLException {
        return Sql.one(connection, "SELECT connection_id()", row -> row.getLong(1));
    }

    /** Any wait for a row counts, whoever holds it. If the user may not see them, the wait's own time limit ends it. */
    @Override
    public synchronized boolean holdsUp(Connection connection, Set<Long> sessions) throws SQLException {
        if (System.nanoTime() - lastAskedNanos < ASK_EVERY_NANOS) {
            return false;
        }
        lastAskedNanos = System.nanoTime();
        try {
            return !Collections.disjoint(
                    sessions,
                    Sql.list(
                            connection,
                            "SELECT trx_mysql_thread_id FROM information_schema.innodb_trx WHERE trx_state = 'LOCK WAIT'",
                            row -> row.getLong(1)));
        } catch (SQLException e) {
            if (!Failures.isDenied(e)) {
                throw e;
            }
            return false;
        }
    }

    /** Named locks belong to the whole server, have short names, and may ignore case. */
    private String lock(String replication) {
        return Naming.OWN + "-"
                + UUID.nameUUIDFromBytes((flavor.naming().defaultSchema() + "\0" + replication).getBytes(UTF_8));
    }
}
