package millrace.engine.sync;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bytes;
import millrace.api.data.Column;
import millrace.api.data.Operation;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.ValueType;
import millrace.api.target.Mapping;
import millrace.api.target.Target;

/**
 * The hub's columns that were added after some of the changes that wait. Such a change is read in its former shape, so that
 * an update leaves the column alone and an insert gets its default. Where a {@code NOT NULL} one has none, it gets the zero of its type.
 *
 * @param added for a copy that is read in its present shape, such columns' indexes there, each with a position by which it was added
 * @param required for one that is read in a former shape, those that have no default
 */
record LateColumns(Map<Integer, Position> added, List<Column> required) {
    /** For each of the hub's columns, {@code places} has its index in the reading's logged shape, or -1. */
    static LateColumns of(Table table, Shapes.Reading reading, List<Integer> places, boolean reloaded, Target hub) {
        // A column that was added in place has its older rows' value in the lineage. Past the former shapes, a NULL is
        // the application's.
        boolean trustsNulls = !reloaded || reading.outgrown();
        LateColumns late = new LateColumns(new HashMap<>(), new ArrayList<>());
        for (int index = 0; index < places.size(); index++) {
            Column column = table.columns().get(index);
            int place = places.get(index);
            if (column.generated() || (column.nullable() && trustsNulls)) {
                continue;
            }
            Position by = place < 0
                    ? null
                    : reading.added().get(reading.logged().columns().get(place).name());
            if (by != null) {
                late.added.put(place, by);
            } else if (place < 0 && !column.nullable() && needsValue(table, column, hub)) {
                late.required.add(column);
            }
        }
        return late;
    }

    private static boolean needsValue(Table table, Column column, Target hub) {
        List<Column> others =
                table.columns().stream().filter(other -> !other.equals(column)).toList();
        Table without = new Table(table.name(), table.inDefaultSchema(), others, List.of(), true, "", List.of());
        return !hub.inspect(List.of(new Mapping(without, List.of(), Set.of())))
                .problems()
                .isEmpty();
    }

    /** Fails as a stream does, if a change of the branch's log may have a NULL only because it is older than its column. */
    void requireShape(RowChange change) {
        Row row = added.isEmpty() ? null : change.after();
        if (row != null) {
            added.forEach((column, by) -> {
                if (row.length(row.cell(column)) == Row.NULL
                        && by.covers(requireNonNull(change.transaction().end()))) {
                    throw ReplicationException.stale(
                            change.table().name(),
                            "one has no value for "
                                    + change.table().columns().get(column).name());
                }
            });
        }
    }

    /** Adds a cell for each required column. */
    void fill(Bytes cells, Operation operation) {
        for (Column column : required) {
            byte[] zero = operation == Operation.INSERT
                    ? column.type().spell(zero(column.type().portable()))
                    : null;
            if (zero != null) {
                cells.writeCell(zero);
            } else {
                cells.writeInt(operation == Operation.INSERT ? Row.NULL : Row.ABSENT);
            }
        }
    }

    private static Object zero(ValueType type) {
        // MySQL's timestamp begins a second after the epoch.
        LocalDateTime earliest = LocalDate.EPOCH.atTime(0, 0, 1);
        return switch (type.kind()) {
            case BOOLEAN -> false;
            case INTEGER, DECIMAL, FLOAT, DOUBLE -> 0L;
            case TEXT, BINARY -> "";
            case JSON -> "null";
            case UUID -> new UUID(0, 0);
            case DATE -> LocalDate.EPOCH;
            case TIME, DURATION -> Duration.ZERO;
            case TIMESTAMP -> earliest;
            case INSTANT -> earliest.atOffset(ZoneOffset.UTC);
        };
    }
}
