package millrace.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import millrace.api.connector.ReplicationException;
import millrace.api.data.TableName;
import millrace.api.data.ValueType;
import millrace.api.target.Pace;
import millrace.sql.Dialect;
import millrace.sql.SourceLink;
import millrace.sql.Sql;
import millrace.sql.match.Naming;
import millrace.sql.plain.PlainTables;

/** What the shared SQL target needs from a database of which only its driver's metadata is known. An engine's own dialect may extend it. */
public class JdbcDialect implements Dialect, Dialect.Control {
    private static final Object SETTING_UP = new Object();

    private final Database database;
    private final JdbcFlavor flavor;
    private final Tables tables;
    private final boolean savepoints;
    private final Leases leases;

    /** It connects, and makes its flavor from what that connection says of the database. */
    public JdbcDialect(Database database, SourceLink.Work<JdbcFlavor> flavorOf) {
        this.database = database;
        try {
            Connection connection = database.connect();
            this.flavor = flavorOf.run(connection);
            Fitness.confirm(connection, flavor.types());
            this.savepoints = connection.getMetaData().supportsSavepoints();
            this.leases = new Leases(connection, this);
        } catch (SQLException e) {
            database.close();
            throw database.translate(e, "connect");
        } catch (ReplicationException e) {
            database.close();
            throw e;
        }
        this.tables = new PlainTables(flavor, database::translate);
    }

    @Override
    public Connection connect() throws SQLException {
        Connection connection = database.connect();
        connection.setAutoCommit(false);
        return connection;
    }

    @Override
    public ReplicationException translate(SQLException failure, String doing) {
        return database.translate(failure, doing);
    }

    /** Some drivers give every broken constraint the one code. */
    @Override
    public boolean isDuplicateKey(SQLException failure) {
        return Set.of("23505", "23000")
                .contains(String.valueOf(Database.first(failure).getSQLState()));
    }

    @Override
    public boolean hasSavepoints() {
        return savepoints;
    }

    @Override
    public boolean mayHideTables() {
        return true;
    }

    /** With no way to see who waits for whom, two writers could wait for each other. */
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
    public String identity(Connection connection) {
        return database.identity();
    }

    @Override
    public String name(String table) {
        return Naming.OWN + "_" + table;
    }

    @Override
    public String oneRow(int skipped) {
        return " OFFSET " + skipped + " ROWS FETCH FIRST 1 ROWS ONLY";
    }

    @Override
    public String declare(ValueType type) {
        return flavor.types().declare(type, false);
    }

    @Override
    public boolean exists(Connection connection, String table) throws SQLException {
        Naming naming = flavor.naming();
        TableName wanted = naming.fold(new TableName(naming.defaultSchema(), name(table)));
        return Metadata.of(connection).tables().stream().map(naming::fold).anyMatch(wanted::equals);
    }

    @Override
    public void setUp(Connection connection, Sql.Action work) throws SQLException {
        synchronized (SETTING_UP) {
            work.run();
            if (!connection.getAutoCommit()) {
                connection.commit();
            }
        }
    }

    @Override
    public void beginView(Connection connection) throws SQLException {
        if (connection.getMetaData().supportsTransactionIsolationLevel(Connection.TRANSACTION_SERIALIZABLE)) {
            connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
        }
    }

    /** These two write a commit out half a second later. JDBC has no way to ask, so any other is taken at its word. */
    @Override
    public void awaitDurable(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        if (product.equals("H2")) {
            Sql.execute(connection, "CHECKPOINT SYNC");
        } else if (product.startsWith("HSQL")) {
            LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
        }
    }

    @Override
    public boolean tryLock(Connection connection, String replication) throws SQLException {
        return leases.take(replication);
    }

    @Override
    public boolean isLocked(Connection connection, String replication) throws SQLException {
        return leases.isTaken(replication);
    }

    @Override
    public void close() {
        leases.close();
        database.close();
    }
}
