package millrace.postgres.source;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.api.data.TableName;
import millrace.postgres.session.Quote;
import millrace.sql.Sql;

/** Which table, columns and enum labels some tables' names stand for, by one short query. */
final class Meanings {
    private static final String QUERY = """
            SELECT place, concat_ws(' ', attrelid, attnum, atttypid, atttypmod, e.oid, quote_ident(attname), enumlabel)
            FROM unnest(?::text[]) WITH ORDINALITY named (name, place)
              JOIN pg_attribute ON attrelid = to_regclass(name) AND attnum > 0 AND NOT attisdropped
              JOIN pg_type t ON t.oid = atttypid
              LEFT JOIN pg_enum e ON enumtypid IN (t.oid, typelem, typbasetype)
            """;

    private Meanings() {}

    static Map<TableName, Set<String>> read(Connection connection, List<TableName> tables) throws SQLException {
        Map<TableName, Set<String>> meanings = new HashMap<>();
        tables.forEach(table -> meanings.put(table, new HashSet<>()));
        Sql.each(
                connection,
                QUERY,
                row -> meanings.computeIfAbsent(tables.get(row.getInt(1) - 1), table -> new HashSet<>())
                        .add(row.getString(2)),
                connection.createArrayOf(
                        "text", tables.stream().map(Quote::name).toArray()));
        return meanings;
    }
}
