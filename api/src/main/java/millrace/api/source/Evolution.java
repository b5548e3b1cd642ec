package millrace.api.source;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import millrace.api.data.Edit;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import org.jspecify.annotations.Nullable;

/**
 * What has become of a table since its {@link Past}. A copy takes the table's present columns at once, and a stream fits
 * the log's older rows to those, so no later change can make an earlier one unreadable.
 *
 * @param former its name then
 * @param edits in the order in which a copy has to take them
 * @param loss why the log cannot bring the copy's rows up to date, or null if it can
 * @param lineage what a stream needs to read older rows, in the source's own terms. Empty if there are none.
 * @param departed whether the source no longer has it. {@code table} is then as it last was, to read its last changes.
 */
public record Evolution(
        TableName former,
        Table table,
        List<Edit> edits,
        @Nullable String loss,
        String lineage,
        boolean departed) {
    public static Evolution ofDeparted(Table table, String lineage) {
        return new Evolution(table.name(), table, List.of(), null, lineage, true);
    }

    public boolean isRenamed() {
        return !former.equals(table.name());
    }

    /** Whether the copy can go on as it is. */
    public boolean isNone() {
        return edits.isEmpty() && loss == null && !isRenamed();
    }

    /** Whether the log's older rows may have values that the table's present form has no place for. */
    public boolean leavesValuesBehind() {
        return loss != null || edits.stream().anyMatch(Edit.DropColumn.class::isInstance);
    }

    public Evolution losing(String cause) {
        return new Evolution(former, table, edits, requireNonNullElse(loss, cause), lineage, departed);
    }

    /** With what older rows need: a way to read them, and what they hold in the added columns, by name. */
    public Evolution withLineage(String older, Map<String, Edit.Fill> fills) {
        List<Edit> filled = edits.stream()
                .map(edit -> edit instanceof Edit.AddColumn add
                        ? new Edit.AddColumn(add.name(), fills.get(add.name()))
                        : edit)
                .toList();
        return new Evolution(former, table, filled, loss, older, departed);
    }

    /** What has happened, in words. */
    public String story() {
        return Stream.of(
                        Stream.ofNullable(isRenamed() ? "it was " + former : null),
                        edits.stream(),
                        Stream.ofNullable(loss))
                .flatMap(clauses -> clauses.map(String::valueOf))
                .distinct()
                .collect(joining("; "));
    }
}
