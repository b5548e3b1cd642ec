package millrace.postgres.define;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import millrace.api.data.Table;
import millrace.api.source.Definition;
import millrace.postgres.catalog.Catalog;
import millrace.sql.Sql;

/** The indexes that any engine could build: whole B-trees on plain columns. */
public final class PlainIndexes {
    private static final String QUERY = """
            SELECT indrelid, relname, indisunique AND indimmediate,
              ARRAY(SELECT attname::text FROM unnest((indkey::int2[])[:indnkeyatts - 1]) WITH ORDINALITY k(number, place)
                JOIN pg_attribute ON attrelid = indrelid AND attnum = number ORDER BY place)
            FROM pg_index JOIN pg_class c ON c.oid = indexrelid JOIN pg_am a ON a.oid = relam
            WHERE indrelid = ANY (?::int8[]::oid[]) AND indisvalid AND indexprs IS NULL AND indpred IS NULL AND amname = 'btree'
            ORDER BY indexrelid
            """;

    private PlainIndexes() {}

    /** For each table, by its number. */
    public static Map<Long, List<Definition.Index>> of(Connection connection, Map<Long, Table> tables)
            throws SQLException {
        Map<Long, List<Definition.Index>> indexes = new HashMap<>();
        tables.keySet().forEach(oid -> indexes.put(oid, new ArrayList<>()));
        Sql.each(
                connection,
                QUERY,
                row -> {
                    Table table = requireNonNull(tables.get(row.getLong(1)));
                    List<String> names = table.columnNames();
                    List<Integer> columns = Stream.of((String[]) row.getArray(4).getArray())
                            .map(names::indexOf)
                            .distinct()
                            .toList();
                    if (!columns.equals(table.keyInOrder()) && !columns.contains(-1)) {
                        requireNonNull(indexes.get(row.getLong(1)))
                                .add(new Definition.Index(row.getString(2), columns, row.getBoolean(3)));
                    }
                },
                Catalog.array(tables.keySet()));
        return indexes;
    }
}
