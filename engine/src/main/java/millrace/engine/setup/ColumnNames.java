package millrace.engine.setup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import millrace.api.connector.Problem;
import millrace.api.data.Edit;
import millrace.api.data.Facts;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.target.TableProgress;
import org.jspecify.annotations.Nullable;

/**
 * The names that {@code rename} gives a table's columns. They are stored with its state: a copy that has a column under both its former
 * name and its present one would keep its older values under the first, and get newer ones under the second. A CCD also has
 * the names of its key's columns stored, and so has a copy, since a topic's records go by their key.
 */
record ColumnNames(Table table, TableOptions options) {
    /** No column has this name. */
    private static final String KEY = "";

    ColumnNames(Table table, Settings settings) {
        this(table, settings.tables().optionsOf(table));
    }

    /** As {@link TableProgress#renames()} has them. */
    String stored() {
        Facts renames = new Facts();
        table.base().columnNames().stream()
                .filter(column -> !options.nameOf(column).equals(column))
                .forEach(column -> renames.put(column, options.nameOf(column)));
        if (table.kind() instanceof TableKind.Ccd) {
            renames.putList(KEY, key());
        } else if (table.kind().isCopy()) {
            renames.putList(KEY, keyOfRecords());
        }
        return renames.toString();
    }

    /** Gives the copy's name for a column, as it was when these were stored. */
    static UnaryOperator<String> asStored(@Nullable String stored) {
        Facts renames = Facts.parse(requireNonNullElse(stored, ""));
        return column -> renames.has(column) ? renames.get(column) : column;
    }

    private List<String> key() {
        return table.base().namesOf(requireNonNull(table.derivation()).key()).stream()
                .sorted()
                .toList();
    }

    /** A column's type is part of a record's key. */
    private List<String> keyOfRecords() {
        Map<String, String> types = requireNonNullElse(options.types(), Map.of());
        return requireNonNullElse(options.key(), table.namesOf(table.key())).stream()
                .map(column -> types.containsKey(column) ? column + " " + types.get(column) : column)
                .sorted()
                .toList();
    }

    /** The stop for a CCD that would get another key, though the columns of its own are still there. */
    Optional<Problem> rekeying(@Nullable String stored, List<Edit> edits) {
        Facts former = Facts.parse(requireNonNullElse(stored, ""));
        List<String> was = former.list(KEY);
        return table.kind() instanceof TableKind.Ccd
                        && former.has(KEY)
                        && !was.equals(key())
                        && table.base().columnNames().containsAll(was)
                        && key().stream().noneMatch(column -> isRenamed(options.nameOf(column), edits))
                ? Optional.of(KindShape.changed(table.name(), "key: " + was, "key: " + key()))
                : Optional.empty();
    }

    /**
     * Why the copy's rows are not where these names would have them, if so. A former name that it no longer has was changed there too.
     *
     * @param held the copy's columns, or none if the target cannot tell
     */
    Optional<String> loss(@Nullable String stored, List<Edit> edits, Supplier<List<String>> held) {
        if (stored == null) {
            return Optional.empty();
        }
        UnaryOperator<String> was = asStored(stored);
        List<String> moved = table.base().columnNames().stream()
                .filter(column -> !was.apply(column).equals(options.nameOf(column)))
                .filter(column -> isHeld(options.nameOf(column))
                        && !isNew(table.kind().isCopy() ? column : options.nameOf(column), edits))
                .toList();
        List<String> columns = moved.isEmpty() ? List.of() : held.get();
        return moved.stream()
                .filter(column -> mayHold(columns, was.apply(column), options.nameOf(column)))
                .findFirst()
                .map(column -> "`rename` now sends " + column + " to " + options.nameOf(column)
                        + ", and its copy has it as " + was.apply(column))
                .or(() -> missedRename(was, edits, held))
                .or(() -> otherKey(Facts.parse(stored), held));
    }

    /** A database finds its rows by any key. A topic, which shows no columns, would keep its records under the former one. */
    private Optional<String> otherKey(Facts stored, Supplier<List<String>> held) {
        return table.kind().isCopy()
                        && stored.has(KEY)
                        && !stored.list(KEY).equals(keyOfRecords())
                        && held.get().isEmpty()
                ? Optional.of("its key is not the one that its records were sent with")
                : Optional.empty();
    }

    /** A history keeps a dropped column, which would pass for one that is renamed to it from a name that the history never used. */
    private Optional<String> missedRename(UnaryOperator<String> was, List<Edit> edits, Supplier<List<String>> held) {
        for (Edit edit : table.kind() instanceof TableKind.History ? edits : List.<Edit>of()) {
            if (edit instanceof Edit.RenameColumn rename
                    && edits.contains(new Edit.DropColumn(rename.to()))
                    && !was.apply(rename.from()).equals(rename.from())
                    && held.get().stream().noneMatch(rename.from()::equalsIgnoreCase)) {
                return Optional.of("`rename` now sends the former " + rename.from() + " to " + rename.to()
                        + ", and its copy has it as " + was.apply(rename.from()));
            }
        }
        return Optional.empty();
    }

    /** An aggregate has only some of its base's columns. */
    private boolean isHeld(String name) {
        return table.kind().isCopy() || table.columnNames().contains(name);
    }

    /** The edit itself gives such a column its name in the copy. A history's edits have that name, and a copy's the source's. */
    private static boolean isNew(String name, List<Edit> edits) {
        return isRenamed(name, edits) || Edit.added(edits).contains(name);
    }

    private static boolean isRenamed(String name, List<Edit> edits) {
        return edits.stream().anyMatch(edit -> edit instanceof Edit.RenameColumn rename && name.equals(rename.to()));
    }

    /** Some targets take names that differ only in case for one. */
    private static boolean mayHold(List<String> columns, String was, String now) {
        return columns.isEmpty()
                || (was.equalsIgnoreCase(now)
                        ? columns.containsAll(List.of(was, now))
                        : columns.stream().anyMatch(was::equalsIgnoreCase));
    }
}
