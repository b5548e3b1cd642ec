package millrace.engine.script;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import millrace.api.data.Bytes;
import millrace.api.data.Column;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import org.jspecify.annotations.Nullable;

/**
 * Knows a change when the log gives it again, and carries over what the execute events made of it. In doubt it is another change, since
 * an event that comes again does less harm than values that land in the wrong row or column.
 */
final class Recurrence {
    private final Table former;
    private final Table present;
    private final boolean sameShape;

    /** For each present column, the former one of its name, or -1. */
    private final int[] sources;

    private final boolean keepsKey;

    /** The former columns that may go by another name now. */
    private final int[] perhapsRenamed;

    Recurrence(Table former, Table present) {
        List<String> formerNames = former.columns().stream().map(Column::name).toList();
        this.former = former;
        this.present = present;
        this.sameShape = former.shape().equals(present.shape());
        this.sources = present.columns().stream()
                .mapToInt(column -> formerNames.indexOf(column.name()))
                .toArray();
        this.keepsKey = former.key().size() == present.key().size();
        this.perhapsRenamed = IntStream.of(sources).anyMatch(source -> source < 0)
                ? IntStream.range(0, formerNames.size())
                        .filter(column -> IntStream.of(sources).noneMatch(source -> source == column))
                        .toArray()
                : new int[0];
    }

    /** What is to be written for {@code now}, if it is the change that came {@code then} and was {@code left} so. */
    @Nullable
    RowChange carry(RowChange then, RowChange left, RowChange now) {
        if (then.operation() != now.operation()
                || then.transaction().id() != now.transaction().id()
                || then.transaction().commitEpochMicros() != now.transaction().commitEpochMicros()) {
            return null;
        }
        if (sameShape
                && (isRemapped(then, now) || (same(then.before(), now.before()) && same(then.after(), now.after())))) {
            return new RowChange(present, now.operation(), left.before(), left.after(), now.transaction());
        }
        if (!keepsKey || !agree(then.before(), now.before()) || !agree(then.after(), now.after())) {
            return null;
        }
        Row before = left.before() == null ? null : edited(then.before(), requireNonNull(left.before()), now.before());
        Row after = left.after() == null ? null : edited(then.after(), left.newRow(), now.after());
        return (before == null) != (left.before() == null) || (after == null) != (left.after() == null)
                ? null
                : new RowChange(present, now.operation(), before, after, now.transaction());
    }

    /** Whether the log gave the same, and a mapping event has only set other values. Later changes will look for the present key. */
    private boolean isRemapped(RowChange then, RowChange now) {
        int[] key = present.key().stream().mapToInt(Integer::intValue).toArray();
        return now.transaction().witness() != 0
                && now.transaction().witness() == then.transaction().witness()
                && key.length > 0
                && then.identity().sameIn(key, now.identity())
                && (now.after() == null || then.newRow().sameIn(key, now.newRow()));
    }

    private static boolean same(@Nullable Row one, @Nullable Row other) {
        if (one == null || other == null) {
            return one == null && other == null;
        }
        return Arrays.equals(one.bytes(), one.start(), one.end(), other.bytes(), other.start(), other.end());
    }

    /** By values, since a column that is wider now may spell them otherwise. */
    private boolean agree(@Nullable Row then, @Nullable Row now) {
        if (then == null || now == null) {
            return then == null && now == null;
        }
        return IntStream.range(0, sources.length)
                .filter(column -> sources[column] >= 0)
                .allMatch(column -> isAbsent(then, sources[column]) == isAbsent(now, column)
                        && Objects.deepEquals(former.value(then, sources[column]), present.value(now, column)));
    }

    /** Null if something that was set has no sure place. An image that only a script gave has all its other cells absent. */
    private @Nullable Row edited(@Nullable Row then, Row left, @Nullable Row now) {
        Row given = then == null ? left.only(List.of()) : then;
        if (!given.sameIn(perhapsRenamed, left)) {
            return null;
        }
        Bytes cells = new Bytes(left.size());
        for (int column = 0; column < sources.length; column++) {
            int source = sources[column];
            if (source >= 0 && !given.sameIn(new int[] {source}, left)) {
                Object value = former.value(left, source);
                byte[] cell = value == null
                        ? null
                        : present.columns().get(column).type().spell(value);
                if (value == null) {
                    cells.writeInt(left.length(left.cell(source)));
                } else if (cell == null) {
                    return null;
                } else {
                    cells.writeCell(cell);
                }
            } else if (now == null) {
                cells.writeInt(Row.ABSENT);
            } else {
                cells.writeCell(now, now.cell(column));
            }
        }
        return cells.asRow();
    }

    private static boolean isAbsent(Row row, int column) {
        return row.length(row.cell(column)) == Row.ABSENT;
    }
}
