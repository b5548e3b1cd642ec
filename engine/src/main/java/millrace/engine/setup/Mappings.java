package millrace.engine.setup;

import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import millrace.api.connector.Problem;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Operation;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.source.Source;
import millrace.api.target.Mapping;
import org.jspecify.annotations.Nullable;

/** Reads each table's options against its columns. */
public final class Mappings {
    private Mappings() {}

    /** A key that cannot be used is left out of the mapping, and explained to {@code problems}. */
    public static Mapping of(Table table, Settings settings, Source source, Consumer<Problem> problems) {
        TableOptions options = settings.tables().optionsOf(table);
        Map<String, String> rename = requireNonNullElse(options.rename(), Map.of());
        Map<String, String> types = requireNonNullElse(options.types(), Map.of());
        // What a pattern says of a column holds for the tables that have it.
        for (TableOptions own : settings.tables().ownOptionsOf(table)) {
            Table base = table.base();
            hasColumns(base, "rename", rename.equals(own.rename()) ? rename.keySet() : Set.of(), problems);
            hasColumns(base, "types", types.equals(own.types()) ? types.keySet() : Set.of(), problems);
        }
        if (!table.kind().isCopy()) {
            return ofRewritten(table, options, settings);
        }
        return new Mapping(
                table,
                key(table, requireNonNullElse(options.key(), List.of()), source, problems),
                table.hasNetChanges()
                        ? Set.of(Operation.values())
                        : requireNonNullElse(options.compensate(), settings.compensate()),
                nameOf(table, options),
                ofColumns(table, rename),
                ofColumns(table, types),
                settings.unfitValues() == Settings.UnfitValues.SET_NULL,
                settings.onError() == Settings.OnError.QUARANTINE);
    }

    /** Its columns have the target's names already, and its key is its own. */
    private static Mapping ofRewritten(Table table, TableOptions options, Settings settings) {
        Map<String, String> types = new HashMap<>();
        requireNonNullElse(options.types(), Map.<String, String>of()).forEach((column, type) -> {
            types.put(options.nameOf(column), type);
            types.putIfAbsent(Ibmsnap.BEFORE_IMAGE + options.nameOf(column), type);
        });
        return new Mapping(
                table,
                List.of(),
                Set.of(Operation.values()),
                nameOf(table, options),
                Map.of(),
                ofColumns(table, types),
                // A base aggregate goes on from its stored totals, and no retry brings back an appended row.
                settings.unfitValues() == Settings.UnfitValues.SET_NULL
                        && !(table.kind() instanceof TableKind.Aggregate sums && sums.base()),
                settings.onError() == Settings.OnError.QUARANTINE
                        && !table.kind().appends());
    }

    private static @Nullable String nameOf(Table table, TableOptions options) {
        Table base = table.base();
        if (table.kind() instanceof TableKind.Cd) {
            return Ibmsnap.CD_PREFIX
                    + requireNonNullElse(options.as(), Ibmsnap.inCdName(base)).replace('.', '_');
        }
        return options.as() != null || base.name().equals(table.name())
                ? options.as()
                : base.name().name();
    }

    private static Map<String, String> ofColumns(Table table, Map<String, String> byColumn) {
        Map<String, String> kept = new HashMap<>(byColumn);
        kept.keySet().retainAll(table.columnNames());
        return kept;
    }

    public static boolean hasColumns(Table table, String option, Collection<String> names, Consumer<Problem> problems) {
        for (String name : names) {
            if (!table.columnNames().contains(name)) {
                problems.accept(new Problem(
                        table.name(),
                        "its `" + option + "` names " + name + ", and the source's table has no such column",
                        "choose from " + String.join(", ", table.columnNames())));
                return false;
            }
        }
        return true;
    }

    /** The columns that the user has named as the key. Empty if there are none, or they cannot be used. */
    public static List<Integer> key(Table table, List<String> names, Source source, Consumer<Problem> problems) {
        if (names.isEmpty() || !hasColumns(table, "key", names, problems)) {
            return List.of();
        }
        List<Integer> key = names.stream()
                .map(table.columnNames()::indexOf)
                .distinct()
                .sorted()
                .toList();
        // A table with no key of its own is asked for whole rows anyway.
        if (!table.fullBeforeImages() && !table.key().isEmpty() && !table.key().containsAll(key)) {
            problems.accept(source.lackOfBeforeImages(table, "`key: [" + String.join(", ", names) + "]`"));
        }
        return key;
    }
}
