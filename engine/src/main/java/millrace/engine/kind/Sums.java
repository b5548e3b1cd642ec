package millrace.engine.kind;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bytes;
import millrace.api.data.Portable;
import millrace.api.data.Row;
import millrace.api.data.Slabs;
import millrace.api.data.Table;
import millrace.api.data.TableKind;

/** An aggregate's numbers by group, and the span of commit times that they cover. Groups are equal if their values are spelled alike. */
final class Sums {
    /** All of a base aggregate's are held at once, and appended in each cycle. */
    static final int MOST_GROUPS = 200_000;

    private final Table table;
    private final TableKind.Aggregate kind;

    /** The measures, and in a base aggregate the rows. */
    private final int numbers;

    private final Map<ByteBuffer, BigDecimal[]> groups = new LinkedHashMap<>();
    private long earliest = Long.MAX_VALUE;
    private long latest = Long.MIN_VALUE;

    Sums(Table table) {
        this.table = table;
        this.kind = (TableKind.Aggregate) table.kind();
        this.numbers = kind.measures().size() + (kind.base() ? 1 : 0);
    }

    int size() {
        return groups.size();
    }

    long latest() {
        return latest;
    }

    /** Takes a row of the aggregate's own table. */
    void add(Row row) {
        int first = kind.groups().size();
        BigDecimal[] values = new BigDecimal[numbers];
        for (int place = 0; place < numbers; place++) {
            Object value = requireNonNullElse(table.value(row, first + place), 0L);
            values[place] = value instanceof BigDecimal number ? number : BigDecimal.valueOf((Long) value);
        }
        add(groupOf(row), values);
        earliest = Math.min(earliest, timeIn(row, first + numbers));
        latest = Math.max(latest, timeIn(row, first + numbers + 1));
    }

    void add(Sums other) {
        other.groups.forEach((group, values) -> add(group, values.clone()));
        earliest = Math.min(earliest, other.earliest);
        latest = Math.max(latest, other.latest);
    }

    private ByteBuffer groupOf(Row row) {
        Bytes cells = new Bytes(row.size());
        for (int column = 0; column < kind.groups().size(); column++) {
            Object value = table.value(row, column);
            Portable.write(
                    cells,
                    value instanceof BigDecimal number
                            ? new BigDecimal(number.stripTrailingZeros().toPlainString())
                            : value);
        }
        return ByteBuffer.wrap(cells.toArray());
    }

    private long timeIn(Row row, int column) {
        return Portable.epochMicros((LocalDateTime) requireNonNull(table.value(row, column)));
    }

    private void add(ByteBuffer group, BigDecimal[] values) {
        BigDecimal[] sums = groups.putIfAbsent(group, values);
        for (int place = 0; sums != null && place < numbers; place++) {
            sums[place] = sums[place].add(values[place]);
        }
        if (kind.base() && groups.size() > MOST_GROUPS) {
            throw ReplicationException.stop(new Problem(
                    table.name(),
                    "its base aggregate has more than 200,000 groups",
                    "group by fewer columns, or keep a copy or a change aggregate"));
        }
    }

    /** The rows of a change aggregate. */
    List<Row> changes() {
        return rows(earliest, latest);
    }

    /** The rows of a base aggregate. With no group left, one row of none says so. */
    List<Row> totalsAt(long epochMicros) {
        groups.values().removeIf(values -> values[numbers - 1].signum() == 0);
        if (groups.isEmpty()) {
            Bytes none = new Bytes(0);
            kind.groups().forEach(group -> none.writeInt(Row.NULL));
            add(
                    ByteBuffer.wrap(none.toArray()),
                    Collections.nCopies(numbers, BigDecimal.ZERO).toArray(BigDecimal[]::new));
        }
        latest = epochMicros;
        return rows(epochMicros, epochMicros);
    }

    private List<Row> rows(long low, long high) {
        List<Row> rows = new ArrayList<>(groups.size());
        Bytes cells = new Bytes(256);
        Slabs slabs = new Slabs();
        groups.forEach((group, values) -> {
            cells.write(group.array(), group.arrayOffset(), group.limit());
            for (BigDecimal value : values) {
                Portable.write(cells, value);
            }
            Portable.write(cells, Portable.time(low));
            Portable.write(cells, Portable.time(high));
            rows.add(slabs.take(cells));
        });
        return rows;
    }
}
