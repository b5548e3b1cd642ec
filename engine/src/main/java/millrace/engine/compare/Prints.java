package millrace.engine.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.target.CopyView;
import millrace.api.target.Destination;
import millrace.api.target.Difference;
import org.jspecify.annotations.Nullable;

/** Digests one table's rows, from either end. */
public final class Prints {
    private static final Hasher64 HASH = Hashing.komihash5_0();

    private final Destination destination;
    private final CopyView.Gauge gauge;
    private final int[] key;

    public Prints(Destination destination, CopyView.Gauge gauge) {
        this.destination = destination;
        this.gauge = gauge;
        this.key = destination.key().stream().mapToInt(Integer::intValue).toArray();
    }

    /** What tells a logged row from others. Empty if the log left a part of that out. */
    public OptionalLong ofLogged(Row source) {
        Row common = gauge.expected(source);
        boolean lacking = key.length == 0
                ? common.hasAbsentCell()
                : IntStream.of(key).anyMatch(column -> common.length(common.cell(column)) == Row.ABSENT);
        return lacking ? OptionalLong.empty() : OptionalLong.of(identity(common, whole(common)));
    }

    /** The columns of a keyed table that an update to this row leaves as they were. A generated one may change unsent. */
    public BitSet unsent(Row source) {
        BitSet unsent = key.length == 0 ? new BitSet(0) : source.marked(Row.ABSENT);
        for (int column = unsent.nextSetBit(0); column >= 0; column = unsent.nextSetBit(column + 1)) {
            unsent.set(column, !destination.table().columns().get(column).generated());
        }
        return unsent;
    }

    CopyView.Gauge gauge() {
        return gauge;
    }

    /** The time at which a row was written is not the source's to say. */
    long whole(Row common) {
        Row data = destination.table().dataOf(common);
        return HASH.hashBytesToLong(data.bytes(), data.start(), data.size());
    }

    /** That of a row's identity and some of its columns. */
    static long partial(Row common, long identity, BitSet columns) {
        long print = identity;
        for (int column = 0, cell = common.start(); cell < common.end(); column++, cell = common.next(cell)) {
            if (columns.get(column)) {
                print = withCell(print, common, cell);
            }
        }
        return print;
    }

    /** That of the key, or in a multiset that of the whole row. */
    long identity(Row common, long whole) {
        long print = key.length == 0 ? whole : 0;
        for (int place = 0, column = 0, cell = common.start(); place < key.length; place++) {
            for (; column < key[place]; column++) {
                cell = common.next(cell);
            }
            print = withCell(print, common, cell);
        }
        return print;
    }

    /** The two rows have one identity, and at least one is there. The copy's is in the common form. */
    Difference difference(@Nullable Row held, @Nullable Row source) {
        Table table = destination.table();
        List<Integer> by = destination.identifyingColumns();
        if (held == null) {
            return new Difference(table.describe(requireNonNull(source), by), null, source);
        }
        List<@Nullable Object> values = new ArrayList<>();
        by.forEach(column -> values.add(gauge.value(held, column)));
        String name = source != null
                ? table.describe(source, by)
                : "(" + String.join(", ", table.namesOf(by)) + ")="
                        + values.stream().map(Table::show).collect(joining(", ", "(", ")"));
        return new Difference(name, values, source);
    }

    private static long withCell(long print, Row row, int cell) {
        return HASH.hashLongLongToLong(print, HASH.hashBytesToLong(row.bytes(), cell, row.next(cell) - cell));
    }
}
