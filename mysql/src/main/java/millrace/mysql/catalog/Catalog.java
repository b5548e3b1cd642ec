package millrace.mysql.catalog;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import millrace.api.connector.ReplicationException;
import millrace.mysql.session.Failures;
import millrace.sql.Sql;

/**
 * Reads the tables of the connection's database. Each view of the information schema is read alone, since joins of them are slow.
 *
 * <p>MariaDB leaves a table that it cannot open out of those views, with only a warning. That must not pass for a table that was
 * dropped, or for one that has no keys.
 */
public final class Catalog {
    private static final String TABLES = """
            SELECT table_name, table_type, coalesce(engine, ''), coalesce(CAST(create_time AS char), 'unknown'),
                   IF(engine IS NULL AND table_type <> 'VIEW', table_comment, NULL)
            FROM information_schema.tables WHERE table_schema = database()
            """;

    private static final String COLUMNS = """
            SELECT table_name, column_name, data_type, column_type, coalesce(character_maximum_length, numeric_precision, 0),
              coalesce(character_octet_length, 0), coalesce(datetime_precision, numeric_scale, -1), coalesce(character_set_name, ''),
              coalesce(collation_name, ''), is_nullable = 'YES', column_default, lower(extra), column_key = 'PRI',
              coalesce(generation_expression, '')
            FROM information_schema.columns WHERE table_schema = database() %s ORDER BY ordinal_position
            """;

    private static final String INDEXES = """
            SELECT table_name, index_name, coalesce(column_name, ''), non_unique = 0, sub_part IS NULL AND column_name IS NOT NULL,
              index_type IN ('BTREE', 'HASH')
            FROM information_schema.statistics WHERE table_schema = database() %s
            ORDER BY index_name <> 'PRIMARY', index_name, seq_in_index
            """;

    /** The wait for a table's lock ran out, would never end, or was not begun. */
    private static final Set<Integer> LOCKED = Set.of(1205, 1213, 1684);

    private final Connection connection;
    private final List<Listed> tables = new ArrayList<>();
    private final Map<String, String> unopened = new TreeMap<>();

    private record Listed(String name, String kind, String engine, String created) {}

    public Catalog(Connection connection) throws SQLException {
        this.connection = connection;
        Sql.each(connection, TABLES, row -> {
            if (row.getString(5) == null) {
                tables.add(new Listed(row.getString(1), row.getString(2), row.getString(3), row.getString(4)));
            } else {
                unopened.put(row.getString(1), row.getString(5));
            }
        });
    }

    /** The tables that all else here leaves out, each with the server's reason. */
    public Map<String, String> unopened() {
        return unopened;
    }

    /** Runs a query of the information schema, in which {@code %s} stands for a further condition on its tables. */
    public void each(String query, Sql.RowAction action) throws SQLException {
        Sql.each(
                connection,
                query.formatted(" AND BINARY table_name <> ?".repeat(unopened.size())),
                action,
                unopened.keySet().toArray());
        if (Failures.warned(connection, LOCKED)) {
            throw ReplicationException.retry("a table was locked for DDL while the catalog was read");
        }
    }

    /** The wanted ones, in order of name. One that is dropped meanwhile is left out. */
    public List<Relation> relations(BiPredicate<String, String> wantedByNameAndKind) throws SQLException {
        Map<String, Relation> relations = new TreeMap<>();
        for (Listed table : tables) {
            if (wantedByNameAndKind.test(table.name(), table.kind())) {
                relations.put(
                        table.name(),
                        new Relation(
                                table.name(),
                                table.kind(),
                                table.engine(),
                                table.created(),
                                new ArrayList<>(),
                                new ArrayList<>()));
            }
        }
        each(COLUMNS, row -> {
            Relation relation = relations.get(row.getString(1));
            if (relation != null) {
                relation.attributes().add(attribute(row));
            }
        });
        each(INDEXES, row -> {
            Relation relation = relations.get(row.getString(1));
            if (relation != null) {
                addPart(relation.indexes(), row);
            }
        });
        return relations.values().stream()
                .filter(relation -> !relation.attributes().isEmpty())
                .toList();
    }

    private static Attribute attribute(ResultSet row) throws SQLException {
        return new Attribute(
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getLong(5),
                row.getLong(6),
                row.getInt(7),
                row.getString(8),
                row.getString(9),
                row.getBoolean(10),
                row.getBoolean(13),
                row.getString(11),
                row.getString(12),
                row.getString(14));
    }

    private static void addPart(List<Index> indexes, ResultSet row) throws SQLException {
        List<String> columns = new ArrayList<>();
        boolean whole = row.getBoolean(5);
        if (!indexes.isEmpty() && indexes.get(indexes.size() - 1).name().equals(row.getString(2))) {
            Index begun = indexes.remove(indexes.size() - 1);
            columns.addAll(begun.columns());
            whole &= begun.whole();
        }
        columns.add(row.getString(3));
        indexes.add(new Index(row.getString(2), columns, row.getBoolean(4), whole, row.getBoolean(6)));
    }
}
