package millrace.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import millrace.api.data.TableName;
import millrace.sql.Sql;

/**
 * Asks SQLite itself. Its driver finds a key by searching the table's text, lists at most 500 columns, shows a virtual
 * table's hidden ones, and does not tell that an index is partial.
 */
final class SqliteMetadata extends Metadata {
    /** A column is hidden as 1 in a virtual table, and as 2 or 3 if it is generated. */
    private static final String COLUMNS = """
            SELECT name, upper(type), NOT "notnull", dflt_value IS NOT NULL OR (pk AND type LIKE 'integer'), hidden > 1
            FROM pragma_table_xinfo(?) WHERE hidden <> 1 ORDER BY cid
            """;

    SqliteMetadata(Connection connection) throws SQLException {
        super(connection);
    }

    @Override
    List<Attribute> columns(TableName table) throws SQLException {
        return Sql.list(
                connection,
                COLUMNS,
                row -> new Attribute(
                        row.getString(1),
                        JdbcType.ofSqlite(row.getString(2).replaceFirst("(?s)\\s*\\(.*", "")),
                        row.getBoolean(3),
                        row.getBoolean(4),
                        row.getBoolean(5)),
                table.name());
    }

    @Override
    List<String> primaryKey(TableName table) throws SQLException {
        return SqlitePragmas.primaryKey(connection, table.name());
    }

    @Override
    List<Index> indexes(TableName table) throws SQLException {
        return SqlitePragmas.otherIndexes(connection, table.name()).stream()
                .map(index -> new Index(index.name(), index.columns(), index.unique(), !index.plain()))
                .toList();
    }
}
