package millrace.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import millrace.sql.Sql;
import millrace.sql.match.HeldIndex;

/** What SQLite says of a table's keys, at a source and at a target. */
public final class SqlitePragmas {
    private SqlitePragmas() {}

    public static List<String> primaryKey(Connection connection, String table) throws SQLException {
        return Sql.list(
                connection,
                "SELECT name FROM pragma_table_xinfo(?) WHERE pk ORDER BY pk",
                row -> row.getString(1),
                table);
    }

    /** All but the primary key's. An expression has an empty name. */
    public static List<HeldIndex> otherIndexes(Connection connection, String table) throws SQLException {
        return Sql.list(
                connection,
                "SELECT name, \"unique\", NOT partial FROM pragma_index_list(?) WHERE origin <> 'pk'",
                index -> {
                    List<String> columns = Sql.list(
                            connection,
                            "SELECT coalesce(name, '') FROM pragma_index_info(?) ORDER BY seqno",
                            row -> row.getString(1),
                            index.getString(1));
                    return new HeldIndex(
                            index.getString(1),
                            columns,
                            false,
                            index.getBoolean(2),
                            index.getBoolean(3) && !columns.contains(""));
                },
                table);
    }
}
