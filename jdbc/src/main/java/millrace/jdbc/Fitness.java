package millrace.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.sql.Sql;

/** Refuses a database that cannot be a target, before anything is written to it. */
final class Fitness {
    /** A table of one row: the standard's, and that of Oracle and its kin. */
    private static final List<String> ONE_ROW = List.of("(VALUES (1)) AS t (n)", "DUAL");

    private Fitness() {}

    /** The connection is in auto-commit mode. */
    static void confirm(Connection connection, JdbcTypes types) throws SQLException {
        if (!connection.getMetaData().supportsTransactions()) {
            throw unfit(
                    "the target has no transactions, so rows cannot commit with their position", "name another target");
        }
        if (takesEmptyTextForNull(connection)) {
            throw unfit(
                    "the target stores an empty text as NULL, as Oracle does, so it can hold neither exact copies nor Millrace's own tables",
                    "if that is a mode of the database, such as H2's MODE=Oracle, switch it off. Otherwise name another target");
        }
        if (!types.hasLongIntegers()) {
            throw unfit(
                    "the target's driver offers neither BIGINT nor a decimal of 19 digits, which Millrace's own tables need",
                    "use a driver that does, or name another target");
        }
    }

    /** No metadata says so. A database that knows neither query is stopped later, by an empty text in a required column of Millrace's own. */
    private static boolean takesEmptyTextForNull(Connection connection) {
        for (String table : ONE_ROW) {
            try {
                return !Sql.list(connection, "SELECT 1 FROM " + table + " WHERE '' IS NULL", row -> true)
                        .isEmpty();
            } catch (SQLException e) {
                // It does not know this spelling.
            }
        }
        return false;
    }

    private static ReplicationException unfit(String cause, String remedy) {
        return ReplicationException.stop(new Problem(null, cause, remedy));
    }
}
