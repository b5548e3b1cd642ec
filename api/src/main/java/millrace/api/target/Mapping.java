package millrace.api.target;

import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.api.data.Lens;
import millrace.api.data.Operation;
import millrace.api.data.Table;
import org.jspecify.annotations.Nullable;

/**
 * A source table, and what the user asked of its copy.
 *
 * @param key the columns that find a row, as ascending indexes into the table's. Empty to leave that to the catalogs.
 * @param compensate the changes that are converted where the target disagrees. Any other disagreement is refused.
 * @param as the copy's name, with or without a schema, or null to keep the table's
 * @param rename the copy's names for some columns, by the source's
 * @param types the target's types for some columns, by the source's names, for when the copy is created
 * @param nullsUnfit whether a value that its column cannot hold is stored as NULL. Otherwise it is refused.
 * @param quarantines whether a change that the target refuses is set aside. Otherwise it stops the run.
 * @param readBack the columns whose texts the target may parse and print anew, since the caller reads back what it stored
 */
public record Mapping(
        Table table,
        List<Integer> key,
        Set<Operation> compensate,
        @Nullable String as,
        Map<String, String> rename,
        Map<String, String> types,
        boolean nullsUnfit,
        boolean quarantines,
        Set<String> readBack) {
    /** One whose every value has to arrive as it is. */
    public Mapping(
            Table table,
            List<Integer> key,
            Set<Operation> compensate,
            @Nullable String as,
            Map<String, String> rename,
            Map<String, String> types,
            boolean nullsUnfit,
            boolean quarantines) {
        this(table, key, compensate, as, rename, types, nullsUnfit, quarantines, Set.of());
    }

    /** With the source's names and the default types. */
    public Mapping(Table table, List<Integer> key, Set<Operation> compensate) {
        this(table, key, compensate, null, Map.of(), Map.of(), false, false);
    }

    /** One that overwrites whatever the copy holds, and sets aside what is refused. */
    public Mapping forRetry() {
        return new Mapping(table, key, Set.of(Operation.values()), as, rename, types, nullsUnfit, true);
    }

    /** The copy's name for one of the table's columns. */
    public String nameOf(int column) {
        return nameOf(table.columns().get(column).name());
    }

    /** The copy's name for a column that the table has or had. */
    public String nameOf(String name) {
        return rename.getOrDefault(name, name);
    }

    /** Whether the copy differs from the source's table in a column, a name or a type. */
    public boolean reshapes() {
        Lens lens = table.lens();
        return table.derivation() != null
                || (lens != null && !lens.keepsColumns())
                || as != null
                || !rename.isEmpty()
                || !types.isEmpty();
    }
}
