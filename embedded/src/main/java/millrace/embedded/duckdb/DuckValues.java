package millrace.embedded.duckdb;

import java.sql.ResultSet;
import java.util.Set;
import millrace.jdbc.DuckCells;
import millrace.sql.CopyReader;

/** Reads DuckDB's values back, in ways that go through neither the JVM's zone nor the driver's calendar. */
final class DuckValues {
    private static final Set<String> AS_THEY_ARE =
            Set.of("BOOLEAN", "SMALLINT", "INTEGER", "BIGINT", "FLOAT", "DOUBLE", "VARCHAR", "BLOB");
    private static final Set<String> DATED = Set.of("DATE", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE");

    private DuckValues() {}

    /** What to select for a column of this type. */
    static String expression(String column, String type) {
        if (DATED.contains(type)) {
            return DuckCells.asMicros(column);
        }
        return (AS_THEY_ARE.contains(type) || type.startsWith("DECIMAL")) ? column : DuckCells.asText(column);
    }

    static CopyReader.Cell cell(String type) {
        if (type.equals("BLOB")) {
            return ResultSet::getBytes;
        }
        return DATED.contains(type) ? DuckCells::dated : ResultSet::getObject;
    }
}
