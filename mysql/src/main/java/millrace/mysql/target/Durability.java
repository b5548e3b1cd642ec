package millrace.mysql.target;

import java.sql.Connection;
import java.sql.SQLException;
import millrace.mysql.session.Failures;
import millrace.sql.Sql;

/** Gets commits onto the disk of a server whose settings would let a power cut undo them. */
final class Durability {
    private static final String SETTINGS = "SELECT @@innodb_flush_log_at_trx_commit IN (0, 2),"
            + " @@innodb_flush_log_at_timeout + 1, @@log_bin AND @@sync_binlog <> 1";

    private Durability() {}

    /** {@code format} is the table that has the control tables' version. */
    static void await(Connection connection, String format) throws SQLException {
        Sql.each(connection, SETTINGS, row -> {
            if (row.getBoolean(1)) {
                flush(connection, row.getLong(2));
            } else if (row.getBoolean(3)) {
                commitOnceMore(connection, format);
            }
        });
    }

    /** A server that does not wait for the disk writes its log out by the clock. */
    private static void flush(Connection connection, long secondsByTheClock) throws SQLException {
        try {
            Sql.execute(connection, "FLUSH NO_WRITE_TO_BINLOG ENGINE LOGS");
        } catch (SQLException e) {
            if (!Failures.isDenied(e)) {
                throw e;
            }
            Sql.holds(connection, "SELECT sleep(?)", secondsByTheClock);
        }
    }

    /**
     * With a binary log, InnoDB waits for the disk only as it prepares a transaction, and after a crash undoes those that the binary
     * log has lost. Preparing another writes out every commit before it, and takes no privilege.
     */
    private static void commitOnceMore(Connection connection, String format) throws SQLException {
        String negate = "UPDATE " + format + " SET version = -version";
        Sql.execute(connection, negate);
        Sql.execute(connection, negate);
        connection.commit();
    }
}
