package millrace.engine.setup;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import millrace.api.data.Operation;
import millrace.api.data.TableKind;
import org.jspecify.annotations.Nullable;

/**
 * What an entry under {@code tables} asks for. Null leaves the matter to a less exact entry, or to the file.
 *
 * @param key the names of the columns that find a row
 * @param more the table's other mappings, if it has a list
 */
public record TableOptions(
        Settings.@Nullable LoadMode load,
        @Nullable List<String> key,
        @Nullable Set<Operation> compensate,
        @Nullable ConflictRule conflicts,
        @Nullable String as,
        @Nullable Map<String, String> rename,
        @Nullable Map<String, String> types,
        @Nullable TableKind kind,
        RowOptions rows,
        List<TableOptions> more) {
    public static final TableOptions NONE =
            new TableOptions(null, null, null, null, null, null, null, null, RowOptions.NONE, List.of());

    TableOptions orElse(TableOptions other) {
        return new TableOptions(
                load != null ? load : other.load,
                key != null ? key : other.key,
                compensate != null ? compensate : other.compensate,
                conflicts != null ? conflicts : other.conflicts,
                as != null ? as : other.as,
                rename != null ? rename : other.rename,
                types != null ? types : other.types,
                kind != null ? kind : other.kind,
                rows.orElse(other.rows),
                more.isEmpty() ? other.more : more);
    }

    public TableOptions followedBy(List<TableOptions> others) {
        return new TableOptions(load, key, compensate, conflicts, as, rename, types, kind, rows, others);
    }

    public TableOptions of(TableKind otherKind, @Nullable String otherAs) {
        return new TableOptions(load, key, compensate, conflicts, otherAs, rename, types, otherKind, rows, List.of());
    }

    /** Those that do nothing but exclude these columns. */
    static TableOptions excluding(List<String> columns) {
        return new TableOptions(
                null, null, null, null, null, null, null, null, new RowOptions(null, columns, null, null), List.of());
    }

    /** Itself, and the table's other mappings. */
    Stream<TableOptions> all() {
        return Stream.concat(Stream.of(this), more.stream());
    }

    public TableKind kindOrCopy() {
        return requireNonNullElse(kind, TableKind.Plain.COPY);
    }

    /** The target's name for one of the table's columns. */
    public String nameOf(String column) {
        return rename == null ? column : rename.getOrDefault(column, column);
    }

    /** Whether its changes have to come with their whole old rows. */
    boolean needsOldRows() {
        return key != null
                || kindOrCopy().needsOldRows()
                || (rows.where() != null && !kindOrCopy().isCopy());
    }
}
