package millrace.mysql.session;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import millrace.api.connector.Address;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.sql.OpenConnections;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/** Opens connections to one database, and can end them all at once. */
public final class Server implements AutoCloseable {
    /** Takes all that a server can hold, zero dates too, and refuses what it would have to change. */
    public static final String STRICT_MODE =
            "'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'";

    /** As long as every platform allows, in seconds. */
    public static final int NO_TIME_LIMIT = 2_147_483;

    /** What changes how a value is read or written, and the limits that would cut a long load short. */
    private static final String PINNED =
            "SET NAMES utf8mb4, autocommit = 1, time_zone = '+00:00', sql_mode = " + STRICT_MODE
                    + ", lc_messages = 'en_US', sql_notes = 1, sql_select_limit = 18446744073709551615,"
                    + " sql_big_selects = 1, sql_buffer_result = 0, sql_safe_updates = 0, sql_auto_is_null = 0, sql_quote_show_create = 1, completion_type = 0,"
                    + " wait_timeout = " + NO_TIME_LIMIT + ", net_write_timeout = " + NO_TIME_LIMIT;

    private static final String ON_MARIADB = ", max_statement_time = 0, idle_transaction_timeout = 0,"
            + " idle_readonly_transaction_timeout = 0, idle_write_transaction_timeout = 0";
    private static final String ON_MYSQL = ", max_execution_time = 0, information_schema_stats_expiry = 0"
            + " /*!80030 , show_gipk_in_create_table_and_information_schema = 1 */";

    /** The bulk protocol does not count each row, so it serves for inserts alone. */
    private static final Map<String, String> DRIVER = Map.of(
            "tinyInt1isBit",
            "false",
            "yearIsDateType",
            "false",
            "useBulkStmts",
            "false",
            "enableBulkUnitResult",
            "false",
            "allowPublicKeyRetrieval",
            "true",
            "tcpKeepIdle",
            "20",
            "tcpKeepInterval",
            "10",
            "tcpKeepCount",
            "4");

    static {
        // Whatever the driver would log also reaches us as an exception.
        System.setProperty("mariadb.logging.disable", "true");
    }

    private final Address address;
    private final String role;
    private final OpenConnections open = new OpenConnections();
    private volatile Login login;
    private volatile boolean mariaDb;
    private volatile int version;
    private volatile boolean bulk;

    /** The server answers a larger packet by hanging up, which looks like a broken link. Null until a connection has asked. */
    private volatile @Nullable String mostPacketBytes;

    /** The role is what messages call it: the source or the target. */
    public Server(Address address, String role) {
        this.address = address;
        this.role = role;
        this.bulk = role.equals("target");
        this.login = Login.of(address);
    }

    /** A connection in auto-commit mode. */
    public Connection connect() throws SQLException {
        Connection connection = open.add(logIn());
        DatabaseMetaData facts = connection.getMetaData();
        mariaDb = facts.getDatabaseProductName().equals("MariaDB");
        version = facts.getDatabaseMajorVersion() * 100 + facts.getDatabaseMinorVersion();
        if (version < (mariaDb ? 1006 : 800)) {
            String found = facts.getDatabaseProductName() + " " + facts.getDatabaseProductVersion();
            connection.close();
            throw ReplicationException.stop(
                    new Problem(null, "the " + role + " is " + found, "use MySQL 8 or MariaDB 10.6, or a later one"));
        }
        if (mostPacketBytes == null && !role.equals("source")) {
            // The driver takes both only as it connects.
            try (connection) {
                bulk = takesBulk() && BulkProtocol.suits(connection);
                mostPacketBytes = Sql.one(connection, "SELECT @@max_allowed_packet", row -> row.getString(1));
            }
            return connect();
        }
        Sql.execute(connection, PINNED + (mariaDb ? ON_MARIADB : ON_MYSQL));
        return connection;
    }

    private Connection logIn() throws SQLException {
        if (login.tls() != Login.Tls.PREFER) {
            return logIn(login);
        }
        try {
            return logIn(login.with(Login.Tls.TRUST));
        } catch (SQLException e) {
            if (!String.valueOf(e.getMessage()).contains("ssl not enabled in the server")) {
                throw e;
            }
            return logIn(login.with(Login.Tls.DISABLE));
        }
    }

    private Connection logIn(Login settled) throws SQLException {
        Properties settings = new Properties();
        settings.putAll(DRIVER);
        settings.setProperty("useBulkStmtsForInserts", String.valueOf(bulk));
        Optional.ofNullable(mostPacketBytes).ifPresent(bytes -> settings.setProperty("maxAllowedPacket", bytes));
        settings.setProperty("database", settled.database());
        settings.setProperty("user", settled.user());
        settings.setProperty("password", settled.password());
        settings.setProperty("sslMode", settled.tls().toString());
        Optional.ofNullable(settled.certificate()).ifPresent(file -> settings.setProperty("serverSslCert", file));
        // The driver sends a file only if a statement names it and brings no stream, and ours all bring one.
        settings.setProperty("allowLocalInfile", String.valueOf(role.equals("target")));
        Connection connection = requireNonNull(new org.mariadb.jdbc.Driver()
                .connect("jdbc:mariadb://" + settled.host() + ":" + settled.port() + "/", settings));
        login = settled;
        return connection;
    }

    /** Its TLS is settled once a connection has been made. */
    public Login login() {
        return login;
    }

    /** Known once a connection has been made. */
    public boolean isMariaDb() {
        return mariaDb;
    }

    /** Whether inserts can go by MariaDB's bulk protocol. Known once a connection has been made. */
    public boolean takesBulk() {
        return bulk && mariaDb;
    }

    /** As in 804 for 8.4. Known once a connection has been made. */
    public int version() {
        return version;
    }

    public static String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    public ReplicationException translate(SQLException failure, String doing) {
        return Failures.policy(failure).explain(doing, role, address, Failures.words(failure), failure);
    }

    /** Names the database itself, by whichever address it was reached. */
    public static String identity(Connection connection) throws SQLException {
        return Sql.one(
                connection,
                "SELECT concat_ws('/', @@hostname, @@port, @@server_id, @@datadir, database())",
                row -> row.getString(1));
    }

    @Override
    public void close() {
        open.close();
    }
}
