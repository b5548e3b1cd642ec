package millrace.engine.script;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import millrace.api.data.Column;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.target.Destination;
import millrace.api.target.Mapping;

/** A table under the names that a script knows, which are the source's or the target's. */
public final class Layout {
    final Table table;
    final String name;
    final List<String> columns;

    /** The columns by which a row is found. */
    final List<Integer> identity;

    /** The columns that a message may show. */
    final List<Integer> shown;

    private final Map<String, Integer> places = new HashMap<>();

    /** With no {@code key}, a row is found by all of its columns. No message shows those that are {@code hidden}. */
    public Layout(Table table, String name, UnaryOperator<String> columnNames, List<Integer> key, Set<String> hidden) {
        this.table = table;
        this.name = name;
        this.columns =
                table.columns().stream().map(Column::name).map(columnNames).toList();
        this.identity =
                key.isEmpty() ? IntStream.range(0, columns.size()).boxed().toList() : key;
        this.shown = identity.stream()
                .filter(column -> !hidden.contains(table.columns().get(column).name()))
                .toList();
        columns.forEach(column -> places.put(column, places.size()));
    }

    static Layout of(Destination destination) {
        Mapping mapping = destination.mapping();
        return new Layout(
                mapping.table(),
                requireNonNullElse(mapping.as(), nameOf(mapping.table())),
                mapping::nameOf,
                destination.key(),
                Set.of());
    }

    /** As the replication file has it. */
    public static String nameOf(Table table) {
        return table.inDefaultSchema() ? table.name().name() : table.name().toString();
    }

    /** Names a change in a message. */
    public String describe(RowChange change) {
        return "the " + change.operation().name().toLowerCase(Locale.ROOT) + " of the row "
                + table.describe(change.identity(), shown) + " of " + table;
    }

    int placeOf(String column) {
        Integer place = places.get(column);
        if (place == null) {
            throw new IllegalArgumentException(name + " has no column " + column + " here; it has "
                    + String.join(", ", columns) + ". A mapping gets a new one under `computed`");
        }
        return place;
    }
}
