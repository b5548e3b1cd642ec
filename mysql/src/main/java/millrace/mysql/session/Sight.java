package millrace.mysql.session;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import millrace.api.connector.ReplicationException;
import millrace.sql.SourceLink;
import millrace.sql.Sql;

/**
 * Where the catalog misleads. It leaves out the tables and the columns that a user has no right on, so they pass for dropped until
 * one is asked for. Nor does it hold a name for the statement that comes next.
 */
public final class Sight {
    private Sight() {}

    /** Does work on names that the catalog has just given. If DDL has taken one away since, the catalog has to be read again. */
    public static <T> T asListed(Connection connection, SourceLink.Work<T> work) throws SQLException {
        try {
            return work.run(connection);
        } catch (SQLException e) {
            if (Failures.isUnknownName(e)) {
                throw ReplicationException.retry("a table changed while it was read: " + Failures.words(e));
            }
            throw e;
        }
    }

    /** The name is quoted. */
    public static String ddlOf(Connection connection, String table) throws SQLException {
        return asListed(connection, open -> Sql.one(open, "SHOW CREATE TABLE " + table, row -> row.getString(2)));
    }

    /** Whether the user may not read all columns of this table, which the server also says if there is none. The name is quoted. */
    public static boolean refuses(Connection connection, String table) {
        try {
            Sql.execute(connection, "SELECT * FROM " + table + " LIMIT 0");
            return false;
        } catch (SQLException e) {
            // Any other failure is for what comes next to meet.
            return Failures.isDenied(e);
        }
    }

    /** Of these tables, which the catalog does not have in the session's database, those that may only be hidden. */
    public static List<String> perhapsHidden(Connection connection, List<String> names) {
        // A right on the whole database spares a question for each.
        if (names.isEmpty() || !refuses(connection, "millrace_no_such_table")) {
            return List.of();
        }
        return names.stream()
                .filter(name -> refuses(connection, Server.quote(name)))
                .toList();
    }
}
