package millrace.postgres.define;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Definition;
import millrace.api.source.Remainder;
import millrace.postgres.catalog.Catalog;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/** Reads what a source has beside its tables' rows. */
public final class Remainders {
    private static final String CHECKS = """
            SELECT conrelid, conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'c' AND conrelid = ANY (?::int8[]::oid[])
            """;

    private final Connection connection;
    private final Map<Long, Table> tables;
    private final List<Remainder.ForeignKey> foreignKeys = new ArrayList<>();
    private final List<Remainder.Counter> counters = new ArrayList<>();
    private final Set<String> uncopied = new LinkedHashSet<>();
    private final Map<String, Sequence> sequences = new LinkedHashMap<>();

    /**
     * What only a PostgreSQL target takes.
     *
     * @param rules each table's NOT NULL and the like
     * @param checks the definition of each of a table's check constraints, by its name
     * @param indexes in words, those of each table that are not {@link PlainIndexes plain}
     */
    public record Own(
            Map<TableName, List<Ddl>> rules,
            Map<TableName, Map<String, String>> checks,
            Map<TableName, List<String>> indexes,
            List<Sequence> sequences)
            implements Definition.Own {}

    /**
     * A sequence and its state.
     *
     * @param definition creates it if it is missing, and gives it its options. Null for an identity column's.
     */
    public record Sequence(String name, @Nullable String definition, long last, boolean called) {}

    /** The tables are by their numbers. */
    public Remainders(Connection connection, Map<Long, Table> tables) {
        this.connection = connection;
        this.tables = tables;
    }

    public Remainder read(boolean toPostgres) throws SQLException {
        Object oids = Catalog.array(tables.keySet());
        ForeignKey.read(connection, tables.keySet()).forEach(this::add);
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
        Map<TableName, Map<String, String>> checks = new HashMap<>();
        Sql.each(
                connection,
                CHECKS,
                row -> checks.computeIfAbsent(
                                requireNonNull(tables.get(row.getLong(1))).name(), unused -> new TreeMap<>())
                        .put(row.getString(2), row.getString(3)),
                oids);
        Map<TableName, List<String>> indexes = PlainIndexes.others(connection, tables);
        if (!toPostgres) {
            indexes.values().forEach(uncopied::addAll);
        }
        return new Remainder(
                foreignKeys,
                counters,
                List.copyOf(uncopied),
                new Own(rules, checks, indexes, List.copyOf(sequences.values())));
    }

    private void add(ForeignKey key) {
        Table child = requireNonNull(tables.get(key.child()));
        Table parent = tables.get(key.parent());
        if (parent == null || !key.plain()) {
            uncopied.add("foreign key " + key.name() + " on " + child + ": " + key.definition());
            return;
        }
        foreignKeys.add(new Remainder.ForeignKey(
                key.name(),
                child,
                child.indexesOf(key.columns()),
                parent,
                parent.indexesOf(key.parentColumns()),
                key.actions(),
                key.timing()));
    }

    private void readSequence(ResultSet row, boolean toPostgres) throws SQLException {
        String name = row.getString(1);
        long step = row.getLong(2);
        String definition = row.getString(5);
        // Read once, so that all the columns which share it agree while the source is written.
        Sequence sequence = sequences.get(name);
        if (sequence == null) {
            sequence = Sql.one(
                    connection,
                    "SELECT last_value, is_called FROM " + name,
                    state -> new Sequence(name, definition, state.getLong(1), state.getBoolean(2)));
            sequences.put(name, sequence);
        }
        String column = row.getString(4);
        if (column != null) {
            Table table = requireNonNull(tables.get(row.getLong(3)));
            counters.add(new Remainder.Counter(
                    table,
                    table.indexesOf(List.of(column)).get(0),
                    sequence.last() + (sequence.called() ? step : 0),
                    step,
                    definition == null ? null : name));
        } else if (!toPostgres) {
            uncopied.add("sequence " + name);
        }
    }
}
