package millrace.mysql.source;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.mysql.session.Server;
import millrace.mysql.session.Sight;
import millrace.sql.Sql;

/** What the source's user may do. Roles hide from the catalog, so it is found by trying. */
final class Privileges {
    private static final int DENIED_IN_DATABASE = 1044;

    private boolean mayLock;

    /** As GRANT spells it. */
    static String user(Connection connection) throws SQLException {
        return Sql.one(connection, "SELECT current_user()", row -> row.getString(1))
                        .replaceFirst("^(.*)@", "'$1'@'") + "'";
    }

    /** What stands in the way of a load that has to lock these tables. */
    List<Problem> toLock(Connection connection, List<Table> tables) throws SQLException {
        if (tables.isEmpty() || mayLock(connection)) {
            return List.of();
        }
        String grant =
                "GRANT LOCK TABLES ON " + Server.quote(tables.get(0).name().schema()) + ".* TO " + user(connection);
        return tables.stream()
                .map(table -> new Problem(table.name(), "a load has to lock it, and the source's user may not", grant))
                .toList();
    }

    /** What the catalog hides would be dropped from the copy. The log has hidden columns too, so each change would ask for a reload. */
    static void requireWhole(Connection connection, TableName table) throws SQLException {
        String name = Server.quote(table.schema()) + "." + Server.quote(table.name());
        if (Sight.refuses(connection, name)) {
            throw ReplicationException.stop(new Problem(
                    table,
                    "the source's user may not read it with all of its columns",
                    "GRANT SELECT ON " + name + " TO " + user(connection)
                            + "; or leave it out of a one-way replication with `skip: true`"));
        }
    }

    /** The privilege is checked before the table is looked for, so nothing gets locked. */
    private boolean mayLock(Connection connection) {
        if (!mayLock) {
            try {
                Sql.execute(connection, "LOCK TABLES millrace_no_such_table READ");
                Sql.execute(connection, "UNLOCK TABLES");
                mayLock = true;
            } catch (SQLException e) {
                mayLock = e.getErrorCode() != DENIED_IN_DATABASE;
            }
        }
        return mayLock;
    }
}
