package millrace.engine.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import millrace.api.data.Edit;
import millrace.api.data.Table;
import millrace.api.target.TableProgress;
import org.jspecify.annotations.Nullable;

/**
 * The names that {@code rename} gives a table's columns. They are stored with its state: a copy that has a column under both its former
 * name and its present one would keep its older values under the first, and get newer ones under the second.
 */
record ColumnNames(Table table, TableOptions options) {
    ColumnNames(Table table, Settings settings) {
        this(table, settings.tables().optionsOf(table));
    }

    /** As {@link TableProgress#renames()} has them. */
    String stored() {
        return table.base().columnNames().stream()
                .filter(column -> !options.nameOf(column).equals(column))
                .map(column ->
                        URLEncoder.encode(column, UTF_8) + "=" + URLEncoder.encode(options.nameOf(column), UTF_8))
                .collect(joining("&"));
    }

    /**
     * Why the copy's rows are not where these names would have them, if so. A former name that it no longer has was changed there too.
     *
     * @param held the copy's columns, or none if the target cannot tell
     */
    Optional<String> loss(@Nullable String stored, List<Edit> edits, Supplier<List<String>> held) {
        if (stored == null || stored.equals(stored())) {
            return Optional.empty();
        }
        Map<String, String> former = Stream.of(stored.split("&"))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split("=", -1))
                .collect(toMap(pair -> URLDecoder.decode(pair[0], UTF_8), pair -> URLDecoder.decode(pair[1], UTF_8)));
        List<String> columns = held.get();
        for (String column : table.base().columnNames()) {
            String was = former.getOrDefault(column, column);
            String now = options.nameOf(column);
            if (!was.equals(now) && isHeld(now) && !isNew(List.of(column, now), edits) && mayHold(columns, was, now)) {
                return Optional.of("`rename` now sends " + column + " to " + now + ", and its copy has it as " + was);
            }
        }
        return Optional.empty();
    }

    /** An aggregate has only some of its base's columns. */
    private boolean isHeld(String name) {
        return table.kind().isCopy() || table.columnNames().contains(name);
    }

    /** The edit itself gives such a column its name in the copy. A history's edits have that name, and a copy's the source's. */
    private static boolean isNew(List<String> names, List<Edit> edits) {
        return edits.stream()
                .anyMatch(edit -> (edit instanceof Edit.AddColumn add && names.contains(add.name()))
                        || (edit instanceof Edit.RenameColumn rename && names.contains(rename.to())));
    }

    /** Some targets take names that differ only in case for one. */
    private static boolean mayHold(List<String> columns, String was, String now) {
        return columns.isEmpty()
                || (was.equalsIgnoreCase(now)
                        ? columns.containsAll(List.of(was, now))
                        : columns.stream().anyMatch(was::equalsIgnoreCase));
    }
}
