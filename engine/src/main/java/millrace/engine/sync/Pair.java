package millrace.engine.sync;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import millrace.api.data.Bytes;
import millrace.api.data.Column;
import millrace.api.data.ColumnType;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.data.ValueType;
import millrace.api.source.Source;
import millrace.api.target.Mapping;
import millrace.engine.script.Layout;
import millrace.engine.setup.ConflictRule;
import org.jspecify.annotations.Nullable;

/** A table at the hub and its copy at the branch. Its rows have the hub's columns, in one side's encoding or the other's. */
final class Pair {
    /** As the hub's log has it. */
    final Table hub;

    /** As the branch has it now. */
    final Table present;

    /** As the branch's log has it. */
    final Table logged;

    /** The branch's cells under the hub's names, for writing to the hub. */
    final Table rising;

    /** The hub's own cells, for putting one of its rows back. */
    final Table twin;

    final ConflictRule rule;
    final Layout hubLayout;
    final Layout branchLayout;
    private final Respelling respelling;
    private final LateColumns late;

    /** For each column of {@link #rising}, its index among those of {@link #logged}, and among the hub's. */
    private final int[] places;

    private final int[] hubColumns;
    private final boolean[] integers;
    private final boolean sameColumns;
    private final int[] key;
    private final int[] risingKey;
    private final Map<Integer, UnaryOperator<String>> foldings;

    /**
     * @param places for each of the hub's columns, its index among those of {@code logged}, or -1
     * @param foldings for the key's columns whose different texts can be equal
     */
    Pair(
            Table hub,
            Table present,
            Table logged,
            List<Integer> places,
            LateColumns late,
            Map<Integer, UnaryOperator<String>> foldings,
            ConflictRule rule) {
        this.late = late;
        this.hub = hub;
        this.present = present;
        this.logged = logged;
        this.rule = rule;
        this.foldings = foldings;
        List<Integer> kept = IntStream.range(0, places.size())
                .filter(column -> places.get(column) >= 0)
                .boxed()
                .toList();
        this.hubColumns = toArray(kept);
        this.places = toArray(kept.stream().map(places::get).toList());
        this.sameColumns = places.equals(
                IntStream.range(0, logged.columns().size()).boxed().toList());
        List<Column> columns = new ArrayList<>();
        this.integers = new boolean[kept.size()];
        for (int column : kept) {
            integers[columns.size()] =
                    hub.columns().get(column).type().portable().kind() == ValueType.Kind.INTEGER;
            Column own = logged.columns().get(places.get(column));
            Column theirs = hub.columns().get(column);
            columns.add(new Column(theirs.name(), own.type(), own.nullable(), own.generated() || theirs.generated()));
        }
        columns.addAll(late.required());
        List<Integer> keyInOrder = hub.keyInOrder().stream().map(kept::indexOf).toList();
        this.rising = new Table(hub.name(), hub.inDefaultSchema(), columns, keyInOrder, true, "", List.of());
        // A target knows its tables by their names.
        TableName other =
                new TableName("own rows of " + hub.name().schema(), hub.name().name());
        this.twin = new Table(other, hub.inDefaultSchema(), hub.columns(), hub.keyInOrder(), true, "", List.of());
        this.key = toArray(hub.key());
        this.risingKey = toArray(rising.key());
        this.hubLayout = layout(hub);
        this.branchLayout = layout(rising);
        this.respelling = new Respelling(this, logged.columns(), places);
    }

    private static int[] toArray(List<Integer> columns) {
        return columns.stream().mapToInt(Integer::intValue).toArray();
    }

    private Layout layout(Table table) {
        return new Layout(table, Layout.nameOf(hub), UnaryOperator.identity(), table.key(), Set.of());
    }

    Respelling respelling() {
        return respelling;
    }

    /** Whether the branch's log is read in a shape that its rows no longer have. */
    boolean isFormer() {
        return !logged.equals(present);
    }

    Mapping risingMapping() {
        return new Mapping(
                rising,
                List.of(),
                Set.of(Operation.values()),
                null,
                Map.of(),
                Map.of(),
                false,
                false,
                respelling.looseColumns());
    }

    Mapping twinMapping() {
        String as = hub.inDefaultSchema() ? null : hub.name().toString();
        return new Mapping(twin, List.of(), Set.of(Operation.values()), as, Map.of(), Map.of(), false, false);
    }

    /** The branch's name for one of the hub's columns. Empty if it is not read. */
    String nameAtBranch(int column) {
        int place = Arrays.binarySearch(hubColumns, column);
        return place < 0 ? "" : logged.columns().get(places[place]).name();
    }

    /** A change of the branch's log as one of {@link #rising}. */
    RowChange raise(RowChange change) {
        late.requireShape(change);
        Operation operation = change.operation();
        return new RowChange(
                rising,
                operation,
                project(change.before(), operation),
                project(change.after(), operation),
                change.transaction());
    }

    private @Nullable Row project(@Nullable Row row, Operation operation) {
        if (row == null || sameColumns) {
            return row;
        }
        Bytes cells = new Bytes(row.size());
        for (int place : places) {
            cells.writeCell(row, row.cell(place));
        }
        late.fill(cells, operation);
        return cells.asRow();
    }

    /** Whether one row's key can be spelled in several ways. */
    boolean hasSpellings() {
        return !foldings.isEmpty()
                || Arrays.stream(key).anyMatch(column -> !typeAtHub(column).hasOneSpelling());
    }

    /** The key to which an update moves its row, or else null. Here and below, the rows are of {@link #rising}, or else in the hub's encoding. */
    @Nullable
    RowKey newKey(Table table, @Nullable Row before, @Nullable Row after) {
        if (before == null || after == null || before.sameIn(keyIn(table), after)) {
            return null;
        }
        RowKey to = keyOf(table, after);
        return to.equals(keyOf(table, before)) ? null : to;
    }

    RowKey keyOf(Table table, Row row) {
        int[] columns = keyIn(table);
        return keyOf(place -> valueAtHub(table, row, columns[place]));
    }

    RowKey keyOf(Note.Named row) {
        return keyOf(row.key()::get);
    }

    private RowKey keyOf(IntFunction<@Nullable Object> values) {
        StringBuilder text = new StringBuilder();
        for (int place = 0; place < key.length; place++) {
            String value = Values.text(values.apply(place));
            UnaryOperator<String> folding = foldings.isEmpty() ? null : foldings.get(key[place]);
            text.append(folding == null ? value : folding.apply(value)).append('\0');
        }
        return new RowKey(this, text.toString());
    }

    Note.Named name(Table table, Row row) {
        return new Note.Named(
                hub.name(),
                Arrays.stream(keyIn(table))
                        .mapToObj(column -> requireNonNull(valueAtHub(table, row, column)))
                        .toList());
    }

    private int[] keyIn(Table table) {
        return table.equals(rising) ? risingKey : key;
    }

    /** A row of the hub that has only this key. Null if the hub can have none. */
    @Nullable
    Row atHub(Note.Named row) {
        Map<Integer, byte[]> cells = new HashMap<>();
        for (int place = 0; place < key.length && row.key().size() == key.length; place++) {
            byte[] cell = typeAtHub(key[place]).spell(row.key().get(place));
            if (cell != null) {
                cells.put(key[place], cell);
            }
        }
        return cells.size() == key.length ? Row.of(hub.columns().size(), cells) : null;
    }

    /** The hub's present row with this key, or null. A server may find one that is only like it. */
    @Nullable
    Row fetch(Source source, Row keyAtHub) {
        Row found = source.fetch(hub, keyAtHub);
        return found != null && keyOf(hub, found).equals(keyOf(hub, keyAtHub)) ? found : null;
    }

    /** Whether a row of the hub has the values of one of {@link #rising}. Null is no row. */
    boolean areEqual(@Nullable Row atHub, @Nullable Row atBranch) {
        if (atHub == null || atBranch == null) {
            return atHub == null && atBranch == null;
        }
        return IntStream.range(0, places.length)
                .allMatch(column -> hub.columns().get(hubColumns[column]).generated()
                        || Objects.equals(
                                Values.plain(hub.value(atHub, hubColumns[column])),
                                Values.plain(valueAtHub(rising, atBranch, column))));
    }

    /** What the hub would give back, once it held the cell. */
    private @Nullable Object valueAtHub(Table table, Row row, int column) {
        Object value = table.value(row, column);
        if (value == null || !table.equals(rising)) {
            return value;
        }
        ColumnType type = typeAtHub(hubColumns[column]);
        if ((value instanceof Integer || value instanceof Long) && integers[column]) {
            return value;
        }
        byte[] cell = type.spell(value);
        return cell == null ? value : type.read(cell, 0, cell.length);
    }

    private ColumnType typeAtHub(int column) {
        return hub.columns().get(column).type();
    }
}
