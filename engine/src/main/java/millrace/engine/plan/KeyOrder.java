package millrace.engine.plan;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import org.jspecify.annotations.Nullable;

/**
 * Sorts changes roughly by key, so that the target visits each page once. Only speed depends on it, which is why the
 * first bytes of one column will do, packed with the change's place into one primitive.
 *
 * <p>The first reader sorts, so that the target can start on one table while the next is put in order.
 */
final class KeyOrder extends AbstractList<RowChange> implements RandomAccess {
    private static final int WORTH_SORTING = 64;
    private static final int PLACE_BITS = 24;

    private final List<RowChange> changes;
    private final int column;
    private volatile @Nullable List<RowChange> inOrder;

    private KeyOrder(List<RowChange> changes, int column) {
        this.changes = changes;
        this.column = column;
    }

    static List<RowChange> sorted(List<RowChange> changes, int column) {
        return changes.size() < WORTH_SORTING || changes.size() >= 1 << PLACE_BITS
                ? changes
                : new KeyOrder(changes, column);
    }

    /** The same changes in any order, which is cheaper to read. */
    static List<RowChange> unsorted(List<RowChange> changes) {
        return changes instanceof KeyOrder order ? order.changes : changes;
    }

    /** A part of {@link #unsorted}, sorted if the whole is. */
    static List<RowChange> like(List<RowChange> whole, List<RowChange> part) {
        return whole instanceof KeyOrder order ? sorted(part, order.column) : part;
    }

    @Override
    public RowChange get(int index) {
        List<RowChange> sorted = inOrder;
        if (sorted == null) {
            sorted = sort();
            inOrder = sorted;
        }
        return sorted.get(index);
    }

    @Override
    public int size() {
        return changes.size();
    }

    private List<RowChange> sort() {
        long[] keys = new long[changes.size()];
        long varying = 0;
        for (int place = 0; place < keys.length; place++) {
            keys[place] = prefix(changes.get(place).identity(), column);
            varying |= keys[place] ^ keys[0];
        }
        int common = Long.numberOfLeadingZeros(varying);
        for (int place = 0; place < keys.length; place++) {
            keys[place] = keys[place] << common >>> (PLACE_BITS + 1) << PLACE_BITS | place;
        }
        Arrays.sort(keys);
        List<RowChange> sorted = new ArrayList<>(keys.length);
        for (long key : keys) {
            sorted.add(changes.get((int) key & ((1 << PLACE_BITS) - 1)));
        }
        return sorted;
    }

    private static long prefix(Row row, int column) {
        int cell = row.cell(column);
        int length = row.length(cell);
        long prefix = 0;
        for (int at = 0; at < Long.BYTES; at++) {
            prefix = prefix << Byte.SIZE | (at < length ? row.bytes()[cell + Row.HEADER + at] & 0xFF : 0);
        }
        return prefix;
    }
}
