package millrace.api.data;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * A row's cells, still in the source's encoding.
 *
 * <p>Each cell is a big-endian 32-bit length and that many bytes. The lengths {@link #NULL} and {@link #ABSENT} have no
 * bytes after them. Hot loops walk the cells by offset, from {@link #start()} through {@link #next(int)}. Rows share
 * their arrays, and nobody writes to a finished row's bytes.
 */
public final class Row {
    /** The size of a cell's length. */
    public static final int HEADER = Integer.BYTES;

    public static final int NULL = -1;

    /** The log did not send this value: the row keeps the one it had. */
    public static final int ABSENT = -2;

    private final byte[] bytes;
    private final int start;
    private final int end;

    public Row(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.start = start;
        this.end = end;
    }

    /** One that has these values by their columns' indexes, and whose other cells are absent. */
    public static Row of(int columns, Map<Integer, byte[]> values) {
        Bytes cells = new Bytes(0);
        for (int column = 0; column < columns; column++) {
            byte[] value = values.get(column);
            if (value == null) {
                cells.writeInt(ABSENT);
            } else {
                cells.writeCell(value);
            }
        }
        return cells.asRow();
    }

    public byte[] bytes() {
        return bytes;
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    /** The number of bytes that the cells take. */
    public int size() {
        return end - start;
    }

    /** The length of the cell at this offset, or {@link #NULL} or {@link #ABSENT}. */
    public int length(int cell) {
        return Bytes.readInt(bytes, cell);
    }

    /** The offset of the cell after this one. */
    public int next(int cell) {
        return cell + HEADER + Math.max(length(cell), 0);
    }

    /** The offset of a column's cell. Takes time in proportion to the index. */
    public int cell(int column) {
        int cell = start;
        for (int skipped = 0; skipped < column; skipped++) {
            cell = next(cell);
        }
        return cell;
    }

    public boolean hasAbsentCell() {
        for (int cell = start; cell < end; cell = next(cell)) {
            if (length(cell) == ABSENT) {
                return true;
            }
        }
        return false;
    }

    /** The columns that have this mark in place of a length. */
    public BitSet marked(int mark) {
        BitSet columns = new BitSet(0);
        for (int column = 0, cell = start; cell < end; column++, cell = next(cell)) {
            if (length(cell) == mark) {
                columns.set(column);
            }
        }
        return columns;
    }

    /** The same cells in an array of their own, which keeps no other row in memory. */
    public Row copy() {
        return new Row(Arrays.copyOfRange(bytes, start, end), 0, size());
    }

    /** This row with each absent cell taken from an older image of it. */
    public Row filledFrom(Row older) {
        if (!hasAbsentCell()) {
            return this;
        }
        Bytes merged = new Bytes(size());
        for (int cell = start, old = older.start; cell < end; cell = next(cell), old = older.next(old)) {
            if (length(cell) == ABSENT) {
                merged.writeCell(older, old);
            } else {
                merged.writeCell(this, cell);
            }
        }
        return new Row(merged.toArray(), 0, merged.size());
    }

    /** This row with these columns absent. */
    public Row without(IntPredicate columns) {
        Bytes cells = new Bytes(64);
        for (int column = 0, cell = start; cell < end; column++, cell = next(cell)) {
            if (columns.test(column)) {
                cells.writeInt(ABSENT);
            } else {
                cells.writeCell(this, cell);
            }
        }
        return cells.asRow();
    }

    /** This row with all other columns absent. */
    public Row only(List<Integer> columns) {
        return without(column -> !columns.contains(column));
    }

    /** Whether the two rows hold the same bytes in these columns, given in ascending order. */
    public boolean sameIn(int[] columns, Row other) {
        int ours = start;
        int theirs = other.start;
        int at = 0;
        for (int column : columns) {
            for (; at < column; at++) {
                ours = next(ours);
                theirs = other.next(theirs);
            }
            if (!Arrays.equals(bytes, ours, next(ours), other.bytes, theirs, other.next(theirs))) {
                return false;
            }
        }
        return true;
    }

    /** A hash of these columns, given in ascending order, that agrees with {@link #sameIn}. */
    public int hash(int[] columns) {
        long hash = 0;
        int cell = start;
        int at = 0;
        for (int column : columns) {
            for (; at < column; at++) {
                cell = next(cell);
            }
            int stop = next(cell);
            int index = cell + HEADER;
            for (; index + Integer.BYTES <= stop; index += Integer.BYTES) {
                hash = mix(hash, Bytes.readInt(bytes, index));
            }
            for (; index < stop; index++) {
                hash = mix(hash, bytes[index]);
            }
            hash = mix(hash, stop - cell);
        }
        return (int) (hash >>> 32);
    }

    private static long mix(long hash, int word) {
        return (Long.rotateLeft(hash, 23) ^ word) * 0x9E3779B97F4A7C15L;
    }
}
