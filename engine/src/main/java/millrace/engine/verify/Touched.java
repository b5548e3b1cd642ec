package millrace.engine.verify;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import millrace.engine.compare.Unsteady;
import org.jspecify.annotations.Nullable;

/** One table's rows in flight. An update that leaves a value out cannot be why that value differs. */
final class Touched implements Unsteady {
    private static final BitSet NO_COLUMNS = new BitSet(0);

    /** Rows of which any part may differ. */
    private long[] whole = new long[16];

    private int size;

    /** For rows that were only updated in place, the columns that every update left out. */
    private final Map<Long, BitSet> inPart = new HashMap<>();

    void add(long identity) {
        if (size == whole.length) {
            whole = Arrays.copyOf(whole, size + size / 2);
        }
        whole[size++] = identity;
    }

    /** Returns whether it holds one more row for this. */
    boolean addInPart(long identity, BitSet unsent) {
        BitSet earlier = inPart.putIfAbsent(identity, unsent);
        if (earlier != null) {
            earlier.and(unsent);
        }
        return earlier == null;
    }

    /** Ends the adding. Returns how many rows are left out altogether. */
    int close() {
        Arrays.sort(whole, 0, size);
        int distinct = 0;
        for (int place = 0; place < size; place++) {
            if (distinct == 0 || whole[place] != whole[distinct - 1]) {
                whole[distinct++] = whole[place];
            }
        }
        size = distinct;
        inPart.keySet().removeIf(this::isWhole);
        return size + (int) inPart.values().stream().filter(BitSet::isEmpty).count();
    }

    @Override
    public @Nullable BitSet steadyColumns(long identity) {
        if (isWhole(identity)) {
            return NO_COLUMNS;
        }
        return inPart.isEmpty() ? null : inPart.get(identity);
    }

    private boolean isWhole(long identity) {
        return Arrays.binarySearch(whole, 0, size, identity) >= 0;
    }
}
