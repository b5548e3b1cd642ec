package millrace.postgres.define;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Definition;
import millrace.api.source.Remainder;
import millrace.postgres.catalog.Catalog;
import millrace.postgres.session.Quote;
import millrace.sql.Sql;

/** Reads what a source has beside its tables' rows. */
public final class Remainders {
    private static final String FOREIGN_KEYS = """
            SELECT conname, conrelid, confrelid,
              ARRAY(SELECT attname::text FROM unnest(conkey) WITH ORDINALITY k(number, place)
                JOIN pg_attribute ON attrelid = conrelid AND attnum = number ORDER BY place),
              ARRAY(SELECT attname::text FROM unnest(confkey) WITH ORDINALITY k(number, place)
                JOIN pg_attribute ON attrelid = confrelid AND attnum = number ORDER BY place),
              confdeltype, confupdtype,
              CASE WHEN condeferred THEN 'DEFERRABLE INITIALLY DEFERRED' WHEN condeferrable THEN 'DEFERRABLE' ELSE '' END
                || CASE WHEN convalidated THEN '' ELSE ' NOT VALID' END,
              confmatchtype = 's' AND to_jsonb(k) ->> 'confdelsetcols' IS NULL AND to_jsonb(k) ->> 'conperiod' IS DISTINCT FROM 'true'
                AND to_jsonb(k) ->> 'conenforced' IS DISTINCT FROM 'false',
              pg_get_constraintdef(oid)
            FROM pg_constraint k WHERE contype = 'f' AND conparentid = 0 AND conrelid = ANY (?::int8[]::oid[]) ORDER BY conname
            """;
    private static final Map<String, String> ACTIONS =
            Map.of("a", "NO ACTION", "r", "RESTRICT", "c", "CASCADE", "n", "SET NULL", "d", "SET DEFAULT");

    private final Connection connection;
    private final Map<Long, Table> tables;
    private final List<Remainder.ForeignKey> foreignKeys = new ArrayList<>();
    private final List<Remainder.Counter> counters = new ArrayList<>();
    private final Set<String> uncopied = new LinkedHashSet<>();
    private final Set<Ddl> sequences = new LinkedHashSet<>();

    /**
     * What only a PostgreSQL target takes.
     *
     * @param rules each table's check constraints and the like
     * @param sequences each creates one if it is missing, and sets it
     */
    public record Own(Map<TableName, List<Ddl>> rules, List<Ddl> sequences) implements Definition.Own {}

    /** The tables are by their numbers. */
    public Remainders(Connection connection, Map<Long, Table> tables) {
        this.connection = connection;
        this.tables = tables;
    }

    public Remainder read(boolean toPostgres) throws SQLException {
        Object oids = Catalog.array(tables.keySet());
        Sql.each(connection, FOREIGN_KEYS, this::readForeignKey, oids);
        Sql.each(connection, Definitions.text("sequences.sql"), row -> readSequence(row, toPostgres), oids);
        Sql.each(
                connection,
                Definitions.text("uncopied.sql"),
                row -> {
                    if (!toPostgres || !row.getBoolean(2)) {
                        uncopied.add(row.getString(1));
                    }
                },
                oids);
        Map<TableName, List<Ddl>> rules = new HashMap<>();
        Definitions.query(connection, "rules.sql", tables.keySet())
                .forEach((oid, ofTable) ->
                        rules.put(requireNonNull(tables.get(oid)).name(), ofTable));
        return new Remainder(foreignKeys, counters, List.copyOf(uncopied), new Own(rules, List.copyOf(sequences)));
    }

    private void readForeignKey(ResultSet row) throws SQLException {
        Table child = requireNonNull(tables.get(row.getLong(2)));
        Table parent = tables.get(row.getLong(3));
        if (parent == null || !row.getBoolean(9)) {
            uncopied.add("foreign key " + row.getString(1) + " on " + child + ": " + row.getString(10));
            return;
        }
        foreignKeys.add(new Remainder.ForeignKey(
                row.getString(1),
                child,
                child.indexesOf(List.of((String[]) row.getArray(4).getArray())),
                parent,
                parent.indexesOf(List.of((String[]) row.getArray(5).getArray())),
                "ON DELETE " + ACTIONS.get(row.getString(6)) + " ON UPDATE " + ACTIONS.get(row.getString(7)),
                row.getString(8)));
    }

    private void readSequence(ResultSet row, boolean toPostgres) throws SQLException {
        String name = row.getString(1);
        long step = row.getLong(2);
        Map.Entry<Long, Boolean> state = Sql.one(
                connection,
                "SELECT last_value, is_called FROM " + name,
                value -> Map.entry(value.getLong(1), value.getBoolean(2)));
        String column = row.getString(4);
        if (column != null) {
            Table table = requireNonNull(tables.get(row.getLong(3)));
            counters.add(new Remainder.Counter(
                    table,
                    table.indexesOf(List.of(column)).get(0),
                    state.getKey() + (state.getValue() ? step : 0),
                    step));
        } else if (!toPostgres) {
            uncopied.add("sequence " + name);
        }
        if (row.getString(5) != null) {
            String set = "SELECT setval(" + Quote.literal(name) + ", " + state.getKey() + ", " + state.getValue() + ")";
            sequences.add(new Ddl("the sequence " + name, "false", row.getString(5) + "; " + set, false, null));
        }
    }
}
