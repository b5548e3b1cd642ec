package millrace.mysql.target;

import java.sql.Connection;
import java.sql.SQLException;
import millrace.api.connector.ReplicationException;
import millrace.api.target.Pace;
import millrace.mysql.session.Failures;
import millrace.mysql.session.Server;
import millrace.sql.Dialect;
import millrace.sql.Sql;
import millrace.sql.plain.PlainTables;

/** What the shared SQL target needs from MySQL and MariaDB. */
public final class MysqlDialect implements Dialect {
    /** The source has checked its foreign keys. A trigger can tell Millrace's writes by the variable. */
    private static final String WRITING =
            "SET foreign_key_checks = 0, unique_checks = 1, explicit_defaults_for_timestamp = 1,"
                    + " innodb_lock_wait_timeout = 30, max_heap_table_size = 1073741824, " + MysqlFlavor.OWN_VARIABLE
                    + " = 1";

    private final Server server;
    private final MysqlFlavor flavor;
    private final Control control;
    private final Tables tables;

    public MysqlDialect(Server server) {
        this.server = server;
        this.flavor = new MysqlFlavor(server);
        this.control = new MysqlControl(flavor);
        this.tables = new PlainTables(flavor, server::translate);
    }

    @Override
    public Connection connect() throws SQLException {
        Connection connection = server.connect();
        Sql.execute(connection, WRITING);
        Warnings.keep(connection);
        flavor.learn(connection);
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        connection.setAutoCommit(false);
        return connection;
    }

    @Override
    public ReplicationException translate(SQLException failure, String doing) {
        return server.translate(failure, doing);
    }

    @Override
    public boolean isDuplicateKey(SQLException failure) {
        return Failures.first(failure).getErrorCode() == Failures.DUPLICATE_KEY;
    }

    @Override
    public boolean hasSavepoints() {
        return true;
    }

    @Override
    public Pace pace() {
        return Pace.FREE;
    }

    @Override
    public void expectLocalWrites() {
        flavor.allowWatchingTriggers();
    }

    @Override
    public Control control() {
        return control;
    }

    @Override
    public Tables tables() {
        return tables;
    }

    @Override
    public void close() {
        server.close();
    }
}
