package millrace.stage;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import millrace.api.connector.ReplicationException;
import millrace.api.connector.Stage;
import millrace.api.data.Bytes;
import millrace.api.data.Column;
import millrace.api.data.Portable;
import millrace.api.data.Row;
import millrace.api.data.Slabs;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.data.ValueType;
import millrace.api.source.Definition;
import millrace.api.source.Remainder;
import millrace.api.source.Source;
import millrace.api.source.Survey;
import org.jspecify.annotations.Nullable;

/** The source that a stage is captured from, for what a subscriber needs beyond its changes. It connects when first needed. */
final class OriginTables {
    final Stage.Origin origin;
    private final Map<Table, Table> known = new HashMap<>();
    private volatile @Nullable Source source;

    OriginTables(Stage.Origin origin) {
        this.origin = origin;
    }

    synchronized Source source() {
        Source connected = source == null ? origin.connect() : source;
        source = connected;
        return connected;
    }

    /** The source's own table for each of these, where it has one with the same columns. */
    synchronized Map<Table, Table> find(List<Table> tables) {
        Map<TableName, Table> byName = tables.stream().collect(Collectors.toMap(Table::name, table -> table));
        Map<Table, Table> found = new HashMap<>();
        Survey survey = source().survey((table, inDefaultSchema) -> byName.containsKey(table), null);
        if (!survey.loadProblems().isEmpty()) {
            throw ReplicationException.stop(survey.loadProblems());
        }
        for (Table own : survey.tables()) {
            Table table = requireNonNull(byName.get(own.name()));
            if (outline(own).equals(outline(table))) {
                found.put(table, own);
            }
        }
        return found;
    }

    private static List<Map.Entry<String, ValueType>> outline(Table table) {
        return table.columns().stream()
                .map(column -> Map.entry(column.name(), column.type().portable()))
                .toList();
    }

    synchronized Map<Table, List<Definition.Index>> indexes(List<Table> tables) {
        Map<Table, Table> found = find(tables);
        Map<Table, Definition> definitions = source().define(List.copyOf(found.values()));
        Map<Table, List<Definition.Index>> indexes = new HashMap<>();
        found.forEach((table, own) ->
                indexes.put(table, requireNonNull(definitions.get(own)).indexes()));
        return indexes;
    }

    /** What only the source's own engine understands is listed as not copied, since a copy through a stage is not made in those terms. */
    synchronized Remainder remainder(List<Table> tables) {
        Map<Table, Table> staged = stagedByOwn(tables);
        Remainder all = source().remainder(List.copyOf(staged.keySet()));
        return new Remainder(
                all.foreignKeys().stream()
                        .map(key -> key.between(
                                requireNonNull(staged.get(key.child())), requireNonNull(staged.get(key.parent()))))
                        .toList(),
                all.counters().stream()
                        .map(counter -> counter.at(requireNonNull(staged.get(counter.table())), counter.column()))
                        .toList(),
                all.uncopied(),
                null);
    }

    synchronized List<String> writers(List<Table> tables) {
        return source().writers(List.copyOf(stagedByOwn(tables).keySet()));
    }

    private Map<Table, Table> stagedByOwn(List<Table> tables) {
        Map<Table, Table> found = find(tables);
        Map<Table, Table> staged = new LinkedHashMap<>();
        for (Table table : tables) {
            Table own = found.get(table);
            if (own == null) {
                throw ReplicationException.changed(table.name());
            }
            staged.put(own, table);
        }
        return staged;
    }

    private @Nullable Table ownOf(Table table) {
        if (!known.containsKey(table)) {
            known.putAll(find(List.of(table)));
        }
        return known.get(table);
    }

    /** While the stage is behind an alteration, the source cannot say. */
    synchronized List<String> equalityKeys(Table table, String column, List<String> texts) {
        Table own = ownOf(table);
        return own == null ? texts : source().equalityKeys(own, column, texts);
    }

    synchronized @Nullable Row fetch(Table table, Row identity) {
        Table own = ownOf(table);
        if (own == null) {
            throw cannotFetch(table);
        }
        Bytes key = new Bytes(identity.size());
        for (int column = 0; column < own.columns().size(); column++) {
            Object value = table.key().contains(column) ? table.value(identity, column) : null;
            byte[] cell =
                    value == null ? null : own.columns().get(column).type().spell(value);
            if (cell != null) {
                key.writeCell(cell);
            } else if (own.key().contains(column)) {
                throw cannotFetch(table);
            } else {
                key.writeInt(Row.ABSENT);
            }
        }
        Row row = source().fetch(own, key.asRow());
        return row == null ? null : portable(own, row, new Bytes(row.size()), new Slabs());
    }

    static ReplicationException cannotFetch(Table table) {
        return ReplicationException.stale(
                table.name(), "a row is needed whole, and its change in the stage leaves a value out");
    }

    /** One of the source's rows, in the cells that a stage gives. */
    static Row portable(Table own, Row row, Bytes cells, Slabs slabs) {
        int cell = row.start();
        for (Column column : own.columns()) {
            int length = row.length(cell);
            Portable.write(cells, length < 0 ? null : column.type().read(row.bytes(), cell + Row.HEADER, length));
            cell = row.next(cell);
        }
        return slabs.take(cells);
    }

    void close() {
        Source connected = source;
        if (connected != null) {
            connected.close();
        }
    }
}
