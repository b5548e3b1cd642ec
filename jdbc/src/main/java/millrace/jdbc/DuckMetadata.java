package millrace.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import millrace.api.data.TableName;

/** DuckDB's driver gives no time its fraction, and takes a string of bits for a boolean and a float for a double. */
final class DuckMetadata extends Metadata {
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
