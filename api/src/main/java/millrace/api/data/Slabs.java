package millrace.api.data;

/** Packs finished rows into shared arrays, so that the collector has few objects to move. */
public final class Slabs {
    private static final int SLAB_BYTES = 64 << 10;
    private static final int GROWTH = 8;

    private byte[] slab = new byte[0];
    private int used;

    /** A row of this size, whose bytes the caller has yet to write. */
    public Row allot(int size) {
        if (size > SLAB_BYTES / 8) {
            return new Row(new byte[size], 0, size);
        }
        if (size > slab.length - used) {
            // Each of thousands of tables may have slabs of its own, and few rows.
            slab = new byte[Math.min(SLAB_BYTES, Math.max(size, GROWTH * slab.length))];
            used = 0;
        }
        used += size;
        return new Row(slab, used - size, used);
    }

    /** Makes a row of the buffer's cells, and clears the buffer. */
    public Row take(Bytes cells) {
        Row row = allot(cells.size());
        System.arraycopy(cells.array(), 0, row.bytes(), row.start(), cells.size());
        cells.clear();
        return row;
    }
}
