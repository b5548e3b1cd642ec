package millrace.postgres.define;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Definition;
import millrace.postgres.catalog.Catalog;
import millrace.sql.Sql;

/** The indexes that any engine could build: whole B-trees on plain columns. */
public final class PlainIndexes {
    private static final String PLAIN = "indexprs IS NULL AND indpred IS NULL AND amname = 'btree'";
    private static final String QUERY = """
            SELECT indrelid, relname, indisunique AND indimmediate,
              ARRAY(SELECT attname::text FROM unnest((indkey::int2[])[:indnkeyatts - 1]) WITH ORDINALITY k(number, place)
                JOIN pg_attribute ON attrelid = indrelid AND attnum = number ORDER BY place)
            FROM pg_index JOIN pg_class c ON c.oid = indexrelid JOIN pg_am a ON a.oid = relam
            WHERE indrelid = ANY (?::int8[]::oid[]) AND indisvalid AND %s
            ORDER BY indexrelid
            """.formatted(PLAIN);
    private static final String OTHERS = """
            SELECT indrelid, format('%%sindex %%I on %%s',
              CASE WHEN indisunique THEN 'unique ' WHEN indisexclusion THEN 'exclusion ' END, relname, indrelid::regclass)
            FROM pg_index JOIN pg_class c ON c.oid = indexrelid JOIN pg_am a ON a.oid = relam
            WHERE indrelid = ANY (?::int8[]::oid[]) AND indisvalid AND (indisexclusion OR NOT (%s))
            ORDER BY indexrelid
            """.formatted(PLAIN);

    private PlainIndexes() {}

    /** In words, each table's indexes that only an exact copy of it gets. */
    static Map<TableName, List<String>> others(Connection connection, Map<Long, Table> tables) throws SQLException {
        Map<TableName, List<String>> others = new TreeMap<>();
        Sql.each(
                connection,
                OTHERS,
                row -> others.computeIfAbsent(
                                requireNonNull(tables.get(row.getLong(1))).name(), unused -> new ArrayList<>())
                        .add(row.getString(2)),
                Catalog.array(tables.keySet()));
        return others;
    }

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
