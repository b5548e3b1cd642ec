package millrace.postgres.session;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import millrace.api.connector.Address;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.sql.OpenConnections;
import millrace.sql.Sql;
import org.postgresql.PGProperty;

/** Opens connections to one database, and can end them all at once. */
public final class Server implements AutoCloseable {
    private static final int OLDEST_VERSION = 14;

    /** What changes how a value is read or written or what an error does, and the time-outs that would cut a long load short. */
    private static final String PINNED = """
            SET IntervalStyle = postgres; SET TimeZone = 'UTC'; SET extra_float_digits = 3; SET bytea_output = hex;
            SET standard_conforming_strings = on; SET lc_monetary = 'C'; SET xmloption = content; SET array_nulls = on;
            SET quote_all_identifiers = off; SET row_security = off; SET jit = off; SET client_min_messages = error;
            SET default_transaction_isolation = 'read committed'; SET statement_timeout = 0; SET lock_timeout = 0;
            SET idle_in_transaction_session_timeout = 0; SET idle_session_timeout = 0; SET tcp_keepalives_idle = 20;
            SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 4; SET exit_on_error = off;
            """;

    /** A role named millrace would otherwise find the control schema first on its path. */
    private static final String FIRST_LOOK = """
            SELECT coalesce((SELECT name FROM pg_catalog.unnest(pg_catalog.current_schemas(false)) name
              WHERE name !~ '^(pg_.*|information_schema|millrace)$' LIMIT 1), 'public'), pg_catalog.pg_backend_pid()
            """;

    private final Address address;
    private final String role;
    private final OpenConnections open = new OpenConnections();
    private volatile String defaultSchema = "";
    private volatile int version;

    /** The role is what messages call it: the source or the target. */
    public Server(Address address, String role) {
        this.address = address;
        this.role = role;
    }

    /** A connection in auto-commit mode, whose search path is the default schema alone. */
    public Connection connect() throws SQLException {
        return connect(DriverSettings.of(address));
    }

    /** A connection that speaks the replication protocol, and simple SQL too. */
    public Connection connectForReplication() throws SQLException {
        Properties settings = DriverSettings.of(address);
        PGProperty.REPLICATION.set(settings, "database");
        PGProperty.PREFER_QUERY_MODE.set(settings, "simple");
        return connect(settings);
    }

    private Connection connect(Properties settings) throws SQLException {
        Connection connection = logIn(settings);
        version = connection.getMetaData().getDatabaseMajorVersion();
        if (version < OLDEST_VERSION) {
            connection.close();
            throw ReplicationException.stop(new Problem(
                    null,
                    "the " + role + " is PostgreSQL " + version,
                    "use PostgreSQL " + OLDEST_VERSION + " or later"));
        }
        // Asked once, since creating a schema can change the answer.
        if (defaultSchema.isEmpty()) {
            defaultSchema = lookFirst(connection);
        }
        Sql.execute(connection, PINNED + (version >= 17 ? "SET transaction_timeout = 0" : ""));
        // Lets a backend that waits on a lock notice that we died. A server on Windows refuses it.
        setIfAllowed(connection, "client_connection_check_interval = 1000");
        Sql.execute(connection, "SET search_path = " + Quote.name(defaultSchema));
        return connection;
    }

    private Connection logIn(Properties settings) throws SQLException {
        return open.add(requireNonNull(new org.postgresql.Driver().connect(DriverSettings.url(address), settings)));
    }

    /** Returns the default schema. It comes before any setting, which a pooler would hand on to the application's sessions. */
    private String lookFirst(Connection connection) throws SQLException {
        Map.Entry<String, Integer> first =
                Sql.one(connection, FIRST_LOOK, row -> Map.entry(row.getString(1), row.getInt(2)));
        if (Pooler.isBetween(connection, first.getValue())) {
            try (Connection other = logIn(DriverSettings.of(address))) {
                Pooler.refuseIfItShares(connection, other, role);
            }
        }
        return first.getKey();
    }

    /** Sets something that the role or the platform may refuse, on a connection in auto-commit mode. */
    public static void setIfAllowed(Connection connection, String assignment) throws SQLException {
        try {
            Sql.execute(connection, "SET " + assignment);
        } catch (SQLException e) {
            if (!Set.of(SqlStates.INSUFFICIENT_PRIVILEGE, SqlStates.INVALID_PARAMETER)
                    .contains(e.getSQLState())) {
                throw e;
            }
        }
    }

    /** Known once a connection has been made. */
    public String defaultSchema() {
        return defaultSchema;
    }

    /** Whether it can publish stored generated columns. Known once a connection has been made. */
    public boolean logsStoredColumns() {
        return version >= 18;
    }

    /** Whether it has {@code idle_replication_slot_timeout}. Known once a connection has been made. */
    public boolean expiresIdleSlots() {
        return version >= 18;
    }

    /** For a failure while rows are read from a source's table. */
    public ReplicationException translateReading(SQLException failure, String doing) {
        return Failures.translateReading(failure, false, doing, role, address);
    }

    public ReplicationException translateReadingLog(SQLException failure) {
        return Failures.translateReading(failure, true, "read the log", role, address);
    }

    public ReplicationException translate(SQLException failure, String doing) {
        return Failures.translate(failure, doing, role, address);
    }

    /** Names the database by its cluster and its number, which a copy of it on the same server does not share. */
    public static String identity(Connection connection) throws SQLException {
        return Sql.one(connection, """
                SELECT concat_ws('/', system_identifier, extract(epoch FROM pg_postmaster_start_time()), d.oid)
                FROM pg_control_system(), pg_database d WHERE datname = current_database()
                """, row -> row.getString(1));
    }

    @Override
    public void close() {
        open.close();
    }
}
