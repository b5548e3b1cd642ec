package millrace.embedded.duckdb;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import millrace.api.connector.Address;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.ValueType;
import millrace.api.target.Pace;
import millrace.embedded.DatabaseFile;
import millrace.embedded.FileControl;
import millrace.sql.Dialect;
import millrace.sql.OpenConnections;
import millrace.sql.Policy;
import millrace.sql.Sql;
import millrace.sql.match.Naming;
import millrace.sql.plain.PlainTables;
import org.duckdb.DuckDBDriver;

/** What the shared SQL target needs from DuckDB. A file admits one process, so changes are applied in cycles. */
final class DuckDialect implements Dialect, FileControl {
    private static final Pace PACE = new Pace(1, Duration.ofSeconds(2), false, DuckMemory.tablesAtOnce());
    private static final Object SETTING_UP = new Object();

    /** The driver gives an error no code, so it is known by its words. The first that fits counts. */
    private static final List<Map.Entry<String, Policy>> POLICIES = List.of(
            Map.entry("Constraint Error", Policy.REFUSED_ROW),
            Map.entry("Conversion Error", Policy.REFUSED_ROW),
            Map.entry("constraint violation", Policy.REFUSED_ROW),
            Map.entry(
                    PassingConnection.LOCKED,
                    new Policy(ReplicationException.Kind.TRANSIENT, "let the program that has the file open close it")),
            Map.entry("Conflict on", Policy.PASSING),
            Map.entry("write-write conflict", Policy.PASSING),
            Map.entry("Out of Memory", DuckMemory.EXHAUSTED),
            // At a commit, that error loses its name and keeps its advice.
            Map.entry("SET memory_limit", DuckMemory.EXHAUSTED));

    private final Address address;
    private final DatabaseFile file;
    private final OpenConnections open = new OpenConnections();
    private final DuckMemory memory = new DuckMemory();
    private final Tables tables;
    private final String ownSchema;

    DuckDialect(Address address) {
        this.address = address;
        this.file = new DatabaseFile(address);
        try {
            Connection connection = connect();
            DuckFlavor flavor = new DuckFlavor(databaseName(connection), memory);
            // Left to close by itself, so that the next connection finds the database open.
            connection.commit();
            this.tables = new PlainTables(flavor, this::translate);
            this.ownSchema = flavor.naming().catalog() + Naming.OWN;
        } catch (SQLException e) {
            open.close();
            throw translate(e, "connect");
        }
    }

    /** DuckDB opens a CSV, JSON or Parquet file as a database in memory, which would take every row and keep none. */
    private String databaseName(Connection connection) throws SQLException {
        List<String> names = Sql.list(
                connection,
                "SELECT database_name FROM duckdb_databases() WHERE database_name = current_database() AND path IS NOT NULL AND type = 'duckdb'",
                row -> row.getString(1));
        if (names.isEmpty()) {
            open.close();
            throw ReplicationException.stop(new Problem(
                    null, "the target " + address + " is not a DuckDB database", "name a file like copy.duckdb"));
        }
        return names.get(0);
    }

    /** They bound its memory, and keep it off the network. */
    static Properties settings() {
        Properties settings = new Properties();
        settings.setProperty("memory_limit", DuckMemory.atOpening());
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        return settings;
    }

    @Override
    public Connection connect() throws SQLException {
        return open.add(PassingConnection.to(() -> {
            Connection connection = new DuckDBDriver().connect("jdbc:duckdb:" + file.path(), settings());
            memory.raise(connection);
            // A table that was written holds memory until a checkpoint, however little of the log it took.
            Sql.execute(connection, "SET wal_autocheckpoint_entries = 5000");
            return connection;
        }));
    }

    @Override
    public ReplicationException translate(SQLException failure, String doing) {
        String words = String.valueOf(failure.getMessage());
        Policy found = POLICIES.stream()
                .filter(policy -> failure.getSQLState() == null && words.contains(policy.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseGet(() -> Policy.of(failure, Map.of()));
        ReplicationException worded = found.explain(doing, "target", address, words, failure);
        return found.equals(DuckMemory.EXHAUSTED) ? worded.crowded() : worded;
    }

    @Override
    public boolean isDuplicateKey(SQLException failure) {
        return failure.getSQLState() == null
                && Naming.ignoringCase(String.valueOf(failure.getMessage())).contains("duplicate key");
    }

    @Override
    public boolean hasSavepoints() {
        return false;
    }

    @Override
    public Pace pace() {
        return PACE;
    }

    @Override
    public Control control() {
        return this;
    }

    @Override
    public Tables tables() {
        return tables;
    }

    @Override
    public DatabaseFile file() {
        return file;
    }

    @Override
    public String name(String table) {
        return ownSchema + "." + table;
    }

    /** X'..' would be taken for a text. */
    @Override
    public String literal(byte[] bytes) {
        return "unhex('" + HexFormat.of().formatHex(bytes) + "')";
    }

    @Override
    public String declare(ValueType type) {
        return DuckTypes.declare(type);
    }

    @Override
    public boolean exists(Connection connection, String table) throws SQLException {
        return Sql.holds(
                connection,
                "SELECT true FROM duckdb_tables() WHERE schema_name = ? AND table_name = ?",
                Naming.OWN,
                table);
    }

    /** No other process has the file, and the commits show each thread what the one before it did. */
    @Override
    public void setUp(Connection connection, Sql.Action work) throws SQLException {
        synchronized (SETTING_UP) {
            connection.commit();
            Sql.execute(connection, "CREATE SCHEMA IF NOT EXISTS " + ownSchema);
            work.run();
            connection.commit();
        }
    }

    @Override
    public void close() {
        open.rollBackAndClose();
        file.close();
    }
}
