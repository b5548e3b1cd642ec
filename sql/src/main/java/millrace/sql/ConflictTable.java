package millrace.sql;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import millrace.api.data.Micros;
import millrace.api.data.TableName;
import millrace.api.sync.Settlement;

/** The conflicts that a hub has settled, each with both rows as JSON. The caller commits. */
final class ConflictTable {
    static final String NAME = "conflicts";
    static final String COLUMNS = "id {word} NOT NULL, number {count} NOT NULL, source_schema {name} NOT NULL,"
            + " source_table {name} NOT NULL, row_key {text} NOT NULL, kind {word} NOT NULL, rule {word} NOT NULL,"
            + " winner {word} NOT NULL, late {flag} NOT NULL, source_row {text} NOT NULL, source_micros {count} NOT NULL,"
            + " target_row {text} NOT NULL, target_micros {count} NOT NULL, settled_micros {count} NOT NULL,"
            + " PRIMARY KEY (id, number)";

    private static final String SOURCE = "source";
    private static final String NO_ROW = "null";

    private final String table;

    ConflictTable(Dialect.Control dialect) {
        this.table = dialect.name(NAME);
    }

    void add(Connection connection, String id, List<Settlement> conflicts) throws SQLException {
        long number =
                Sql.one(connection, "SELECT max(number) FROM " + table + " WHERE id = ?", row -> row.getLong(1), id);
        List<List<Object>> runs = new ArrayList<>();
        for (Settlement conflict : conflicts) {
            runs.add(List.of(
                    id,
                    ++number,
                    conflict.table().schema(),
                    conflict.table().name(),
                    conflict.key(),
                    conflict.kind(),
                    conflict.rule(),
                    conflict.sourceWon() ? SOURCE : "target",
                    conflict.late(),
                    Versions.print(conflict.source()),
                    Micros.of(conflict.source().time()),
                    Versions.print(conflict.target()),
                    Micros.of(conflict.target().time()),
                    Micros.of(conflict.settled())));
        }
        Sql.batch(connection, new Update("INSERT INTO " + table + " VALUES (?" + ", ?".repeat(13) + ")", runs));
    }

    List<Settlement> newest(Connection connection, String id, int most) throws SQLException {
        List<Settlement> found = Sql.first(
                connection,
                most,
                "SELECT * FROM " + table + " WHERE id = ? ORDER BY number DESC",
                row -> new Settlement(
                        new TableName(row.getString("source_schema"), row.getString("source_table")),
                        row.getString("row_key"),
                        row.getString("kind"),
                        row.getString("rule"),
                        row.getString("winner").equals(SOURCE),
                        row.getBoolean("late"),
                        Versions.read(row.getString("source_row"), row.getLong("source_micros")),
                        Versions.read(row.getString("target_row"), row.getLong("target_micros")),
                        Micros.toInstant(row.getLong("settled_micros"))),
                id);
        Collections.reverse(found);
        return found;
    }

    Map<TableName, Long> count(Connection connection, String id) throws SQLException {
        Map<TableName, Long> counts = new TreeMap<>();
        Sql.each(
                connection,
                "SELECT source_schema, source_table, count(*) FROM " + table
                        + " WHERE id = ? GROUP BY source_schema, source_table",
                row -> counts.put(new TableName(row.getString(1), row.getString(2)), row.getLong(3)),
                id);
        return counts;
    }

    /** A class of its own, so that only a conflict pays for loading Jackson. */
    private static final class Versions {
        private static final JSON ROWS =
                JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES, JSON.Feature.USE_BIG_DECIMAL_FOR_FLOATS);

        static String print(Settlement.Version version) throws SQLException {
            try {
                return version.row() == null ? NO_ROW : ROWS.asString(version.row());
            } catch (IOException e) {
                throw new SQLException("a row cannot be written as JSON", e);
            }
        }

        static Settlement.Version read(String row, long micros) throws SQLException {
            try {
                return new Settlement.Version(row.equals(NO_ROW) ? null : ROWS.mapFrom(row), Micros.toInstant(micros));
            } catch (IOException e) {
                throw new SQLException("a row of the conflicts is not JSON", e);
            }
        }
    }
}
