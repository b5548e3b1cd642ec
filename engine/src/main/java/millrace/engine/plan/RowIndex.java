package millrace.engine.plan;

import millrace.api.data.Row;

/** A hash index from some columns' bytes to entry numbers. It stores hashes only, and asks its owner to compare. */
final class RowIndex {
    static final int NONE = -1;

    private final int[] columns;
    private final Entries entries;

    /** Each slot is a hash above an entry's number plus one, or zero. */
    private long[] slots = new long[16];

    private int used;

    @FunctionalInterface
    interface Entries {
        boolean matches(int entry, Row row);
    }

    RowIndex(int[] columns, Entries entries) {
        this.columns = columns;
        this.entries = entries;
    }

    int find(Row row) {
        int hash = row.hash(columns);
        int mask = slots.length - 1;
        for (int at = hash & mask; slots[at] != 0; at = (at + 1) & mask) {
            int entry = (int) slots[at] - 1;
            if ((int) (slots[at] >> 32) == hash && entries.matches(entry, row)) {
                return entry;
            }
        }
        return NONE;
    }

    void add(Row row, int entry) {
        if (++used > slots.length / 2) {
            long[] old = slots;
            slots = new long[old.length * 2];
            for (long slot : old) {
                if (slot != 0) {
                    place(slot);
                }
            }
        }
        place((long) row.hash(columns) << 32 | (entry + 1L));
    }

    private void place(long slot) {
        int mask = slots.length - 1;
        int at = (int) (slot >> 32) & mask;
        while (slots[at] != 0) {
            at = (at + 1) & mask;
        }
        slots[at] = slot;
    }
}
