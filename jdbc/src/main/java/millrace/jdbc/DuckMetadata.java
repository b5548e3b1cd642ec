package millrace.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.stream.Stream;
import millrace.api.data.TableName;
import millrace.sql.Sql;

/** DuckDB's driver gives no time its fraction, takes a string of bits for a boolean and a float for a double, and names no index's columns. */
final class DuckMetadata extends Metadata {
    /** A column stands in an index's expressions as it would in SQL. */
    private static final String INDEXES = """
            SELECT name, columns, is_unique FROM (
              SELECT database_name, schema_name, table_name, index_name AS name, is_unique,
                list_transform(expressions::VARCHAR[], e -> replace(regexp_replace(e, '^"(.*)"$', '\\1'), '""', '"')) AS columns
              FROM duckdb_indexes()
              UNION ALL SELECT database_name, schema_name, table_name, constraint_name, true, constraint_column_names
              FROM duckdb_constraints() WHERE constraint_type = 'UNIQUE')
            WHERE database_name = current_database() AND schema_name = ? AND table_name = ? ORDER BY name
            """;

    DuckMetadata(Connection connection) throws SQLException {
        super(connection);
    }

    @Override
    List<Attribute> columns(TableName table) throws SQLException {
        return super.columns(table).stream()
                .map(column -> new Attribute(
                        column.name(),
                        corrected(column.type()),
                        column.nullable(),
                        column.hasDefault(),
                        column.generated()))
                .toList();
    }

    @Override
    List<Index> indexes(TableName table) throws SQLException {
        return Sql.list(
                connection,
                INDEXES,
                row -> new Index(
                        row.getString(1),
                        Stream.of((Object[]) row.getArray(2).getArray())
                                .map(String::valueOf)
                                .toList(),
                        row.getBoolean(3),
                        false),
                table.schema(),
                table.name());
    }

    private static JdbcType corrected(JdbcType type) {
        return switch (type.name()) {
            case "TIME", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE" -> new JdbcType(type.code(), type.name(), 0, 6);
            case "TIMESTAMP_S" -> new JdbcType(Types.TIMESTAMP, type.name(), 0, 0);
            case "TIMESTAMP_MS" -> new JdbcType(Types.TIMESTAMP, type.name(), 0, 3);
            case "BIT", "TIME_NS", "TIMESTAMP_NS" -> new JdbcType(Types.OTHER, type.name(), 0, 0);
            case "FLOAT" -> new JdbcType(Types.REAL, type.name(), 0, 0);
            default -> type;
        };
    }
}
