package millrace.engine.sync;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import millrace.api.data.Column;
import millrace.api.data.Micros;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.ValueType;
import millrace.api.sync.Settlement;
import org.jspecify.annotations.Nullable;

/** Values in forms that no engine's spelling is part of. */
final class Values {
    private Values() {}

    /** Equal for equal values of one column. */
    static String text(@Nullable Object value) {
        if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros().toPlainString();
        }
        if (value instanceof Double || value instanceof Float) {
            // A negative zero is equal to zero.
            return String.valueOf(((Number) value).doubleValue() + 0.0);
        }
        return value instanceof byte[] bytes ? "0x" + HexFormat.of().formatHex(bytes) : String.valueOf(value);
    }

    /** The same, but NULL stays apart from every text. */
    static @Nullable String plain(@Nullable Object value) {
        return value == null ? null : text(value);
    }

    /** Whether two rows of a table have the same values, as far as both are known. Null is no row. */
    static boolean areSame(Table table, @Nullable Row one, @Nullable Row other) {
        if (one == null || other == null) {
            return one == null && other == null;
        }
        Row ours = one.filledFrom(other);
        Row theirs = other.filledFrom(one);
        return IntStream.range(0, table.columns().size())
                .allMatch(
                        column -> Objects.equals(plain(table.value(ours, column)), plain(table.value(theirs, column))));
    }

    /** A change's new row as the conflict table keeps it. A value that the log left out is left out. */
    static Settlement.Version version(RowChange change) {
        Instant time = Micros.toInstant(change.transaction().commitEpochMicros());
        Row row = change.after();
        if (row == null) {
            return new Settlement.Version(null, time);
        }
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        List<Column> columns = change.table().columns();
        for (int column = 0; column < columns.size(); column++) {
            if (row.length(row.cell(column)) != Row.ABSENT) {
                Object value = change.table().value(row, column);
                boolean asItIs = value instanceof Boolean || (value instanceof Number && !ValueType.isNotFinite(value));
                values.put(columns.get(column).name(), asItIs ? value : plain(value));
            }
        }
        return new Settlement.Version(values, time);
    }
}
