package millrace.postgres.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.Set;
import java.util.UUID;
import millrace.api.data.ValueType;
import millrace.postgres.catalog.Catalog;
import millrace.postgres.session.Server;
import millrace.postgres.values.TypeTable;
import millrace.sql.Dialect;
import millrace.sql.Sql;

/** Keeps the control tables in the schema {@code millrace}, and locks by advisory locks under a class of its own. */
final class ControlSchema implements Dialect.Control {
    /** The letters "Mill". */
    private static final int LOCK_CLASS = 0x4D696C6C;

    private static final int SET_UP_LOCK = 0;

    @Override
    public String identity(Connection connection) throws SQLException {
        return Server.identity(connection);
    }

    @Override
    public String name(String table) {
        return "millrace." + table;
    }

    @Override
    public String declare(ValueType type) {
        return TypeTable.declare(type);
    }

    @Override
    public boolean exists(Connection connection, String table) throws SQLException {
        return Sql.holds(
                connection, "SELECT true FROM pg_tables WHERE schemaname = 'millrace' AND tablename = ?", table);
    }

    @Override
    public void setUp(Connection connection, Sql.Action work) throws SQLException {
        Sql.execute(connection, "SELECT pg_advisory_xact_lock(" + LOCK_CLASS + ", " + SET_UP_LOCK + ")");
        if (!Sql.holds(connection, "SELECT true FROM pg_namespace WHERE nspname = 'millrace'")) {
            Sql.execute(connection, "CREATE SCHEMA millrace");
        }
        work.run();
    }

    @Override
    public boolean tryLock(Connection connection, String replication) throws SQLException {
        return Sql.holds(connection, "SELECT pg_try_advisory_lock(?, ?)", LOCK_CLASS, lock(replication));
    }

    @Override
    public boolean isLocked(Connection connection, String replication) throws SQLException {
        return Sql.holds(connection, """
                SELECT granted FROM pg_locks JOIN pg_database d ON d.oid = database
                WHERE locktype = 'advisory' AND datname = current_database() AND classid = ? AND objid = ? AND objsubid = 2
                """, LOCK_CLASS, lock(replication));
    }

    @Override
    public boolean undoesDdl() {
        return true;
    }

    @Override
    public void followIndexes(Connection connection) throws SQLException {
        Sql.execute(
                connection,
                "SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL max_parallel_workers_per_gather = 0");
    }

    @Override
    public String literal(byte[] bytes) {
        return "'\\x" + HexFormat.of().formatHex(bytes) + "'::bytea";
    }

    @Override
    public void beginView(Connection connection) throws SQLException {
        Sql.execute(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY");
    }

    @Override
    public void makeDurable(Connection connection) throws SQLException {
        Sql.execute(connection, "SET LOCAL synchronous_commit = on");
    }

    @Override
    public long session(Connection connection) throws SQLException {
        return Sql.one(connection, "SELECT pg_backend_pid()", row -> row.getLong(1));
    }

    @Override
    public boolean holdsUp(Connection connection, Set<Long> sessions) throws SQLException {
        return Sql.holds(connection, """
                WITH RECURSIVE blocker (pid) AS (
                  SELECT unnest(pg_blocking_pids(pid::int)) FROM unnest(?::int8[]) pid
                  UNION SELECT unnest(pg_blocking_pids(pid)) FROM blocker)
                SELECT true FROM blocker WHERE pid = pg_backend_pid()
                """, (Object) Catalog.array(sessions));
    }

    /** Positive, and spread by a digest, since the hash codes of short names collide. */
    private static int lock(String replication) {
        return (int) (UUID.nameUUIDFromBytes(replication.getBytes(UTF_8)).getMostSignificantBits() >>> 33) | 1;
    }
}
