package millrace.embedded.sqlite;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import millrace.api.connector.Address;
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
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** What the shared SQL target needs from SQLite. The file is put in WAL mode, in which readers never wait. */
final class SqliteDialect implements Dialect, FileControl {
    private static final int WAIT_MILLIS = 30_000;
    private static final Duration BETWEEN_TRIES = Duration.ofMillis(20);
    private static final int CACHE_KIB = 32 << 10;

    private static final Set<SQLiteErrorCode> DUPLICATES = Set.of(
            SQLiteErrorCode.SQLITE_CONSTRAINT_PRIMARYKEY,
            SQLiteErrorCode.SQLITE_CONSTRAINT_UNIQUE,
            SQLiteErrorCode.SQLITE_CONSTRAINT_ROWID);

    private static final Policy BUSY =
            new Policy(ReplicationException.Kind.TRANSIENT, "let the other program that writes to the file commit");
    private static final Policy UNUSABLE = new Policy(
            ReplicationException.Kind.FATAL,
            "name a SQLite file that this user may write, in a folder that it may write");

    private static final Map<Integer, Policy> POLICIES = Map.of(
            SQLiteErrorCode.SQLITE_BUSY.code, BUSY,
            SQLiteErrorCode.SQLITE_LOCKED.code, BUSY,
            SQLiteErrorCode.SQLITE_FULL.code, Policy.LACKING,
            SQLiteErrorCode.SQLITE_READONLY.code, UNUSABLE,
            SQLiteErrorCode.SQLITE_CANTOPEN.code, UNUSABLE,
            SQLiteErrorCode.SQLITE_NOTADB.code, UNUSABLE,
            SQLiteErrorCode.SQLITE_CONSTRAINT.code, Policy.REFUSED_ROW,
            SQLiteErrorCode.SQLITE_MISMATCH.code, Policy.REFUSED_ROW,
            SQLiteErrorCode.SQLITE_TOOBIG.code, Policy.REFUSED_ROW);

    private final Address address;
    private final String role;
    private final DatabaseFile file;
    private final OpenConnections open = new OpenConnections();
    private final Tables tables = new PlainTables(new SqliteFlavor(), this::translate);

    SqliteDialect(Address address, String role) {
        this.role = role;
        this.address = address;
        this.file = new DatabaseFile(address);
    }

    /** Foreign keys stay unenforced, since the source has checked them. Every commit waits for the disk. */
    @Override
    public Connection connect() throws SQLException {
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout(WAIT_MILLIS);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setCacheSize(-CACHE_KIB);
        config.setGetGeneratedKeys(false);
        config.enforceForeignKeys(false);
        Connection connection =
                open.add(config.createConnection("jdbc:sqlite:" + file.path().toUri()));
        enterWalMode(connection);
        connection.setAutoCommit(false);
        return connection;
    }

    /** The change reads before it writes, so SQLite does not let it wait for another writer, such as one that makes the same change. */
    private static void enterWalMode(Connection connection) throws SQLException {
        Instant limit = Instant.now().plusMillis(WAIT_MILLIS);
        while (true) {
            try {
                Sql.execute(connection, "PRAGMA journal_mode = WAL");
                return;
            } catch (SQLException e) {
                if (e.getErrorCode() != SQLiteErrorCode.SQLITE_BUSY.code
                        || Instant.now().isAfter(limit)
                        || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                LockSupport.parkNanos(BETWEEN_TRIES.toNanos());
            }
        }
    }

    @Override
    public ReplicationException translate(SQLException failure, String doing) {
        return POLICIES.getOrDefault(failure.getErrorCode(), Policy.of(failure, Map.of()))
                .explain(doing, role, address, String.valueOf(failure.getMessage()), failure);
    }

    @Override
    public boolean isDuplicateKey(SQLException failure) {
        return failure instanceof SQLiteException own && DUPLICATES.contains(own.getResultCode());
    }

    @Override
    public boolean hasSavepoints() {
        return true;
    }

    @Override
    public Pace pace() {
        return Pace.ONE_WRITER;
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
        return Naming.OWN + "_" + table;
    }

    @Override
    public String declare(ValueType type) {
        return SqliteTypes.declare(type);
    }

    @Override
    public boolean exists(Connection connection, String table) throws SQLException {
        return Sql.holds(connection, "SELECT true FROM sqlite_master WHERE name = ?", name(table));
    }

    /** The transaction has the file to itself already. */
    @Override
    public void setUp(Connection connection, Sql.Action work) throws SQLException {
        work.run();
    }

    /** A transaction that has read cannot wait for its turn to write. */
    @Override
    public void intendToWrite(Connection connection) throws SQLException {
        Sql.execute(connection, "COMMIT");
        Sql.execute(connection, "BEGIN IMMEDIATE");
    }

    @Override
    public void close() {
        open.close();
        file.close();
    }
}
