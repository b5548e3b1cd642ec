package millrace.engine.compare;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import millrace.api.connector.Daemons;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Row;
import millrace.api.source.Snapshot;
import millrace.api.target.Difference;
import millrace.engine.threads.Threads;

/**
 * Compares a table in a snapshot with its copy in a view. Each side's rows are summed into buckets by their keys, so neither has
 * to sort and no collation matters. Only if some sums differ are both read again, for the rows of those buckets.
 */
public final class Comparison {
    private static final int FEWEST_BUCKETS = 1 << 12;
    private static final int MOST_BUCKETS = 1 << 20;
    private static final int ROWS_IN_A_BUCKET = 16;

    /** Bounds the rows that the second reading holds. */
    private static final long MOST_BYTES = 64 << 20;

    private static final int ROW_OVERHEAD = 160;
    private static final int ROWS_IN_A_TICK = 1 << 14;

    private final Prints prints;
    private final List<Snapshot.Part> parts;
    private final Snapshot.PartReader reader;
    private final Unsteady inFlight;
    private final LongConsumer progress;
    private final int buckets;

    /**
     * What it found.
     *
     * @param rows how many of the source's were compared
     * @param heldRows the same of the copy's
     * @param complete false if more rows differ than are listed
     */
    public record Result(long rows, long heldRows, List<Difference> differences, boolean complete) {
        public boolean isEqual() {
            return complete && differences.isEmpty();
        }
    }

    private record Held(long print, Row row) {}

    /** Takes a row's identity, and the digest of as much of it as has to be equal. */
    @FunctionalInterface
    private interface Printed {
        void take(long identity, long print, Row row);
    }

    /** What is {@code inFlight} is left out at both ends. */
    public Comparison(
            Prints prints,
            List<Snapshot.Part> parts,
            Snapshot.PartReader reader,
            Unsteady inFlight,
            LongConsumer progress) {
        this.prints = prints;
        this.parts = parts;
        this.reader = reader;
        this.inFlight = inFlight;
        this.progress = progress;
        long wanted = parts.stream().mapToLong(Snapshot.Part::estimatedRows).sum() / ROWS_IN_A_BUCKET;
        this.buckets = (int) Long.highestOneBit(Math.min(MOST_BUCKETS, Math.max(FEWEST_BUCKETS, wanted)));
    }

    /** Fails as {@code CHANGED} if either side was rewritten meanwhile. */
    public Result run() {
        Sums ours = new Sums();
        Sums theirs = new Sums();
        CompletableFuture<?> scanning =
                CompletableFuture.runAsync(() -> scanCopy(row -> print(row, theirs)), Daemons.onePerTask("compare"));
        scanSource(row -> {
            print(prints.gauge().expected(row), ours);
            if (++ours.read % ROWS_IN_A_TICK == 0) {
                progress.accept(ROWS_IN_A_TICK);
            }
        });
        progress.accept(ours.read % ROWS_IN_A_TICK);
        Threads.await(scanning::get);
        BitSet chosen = new BitSet();
        boolean complete = true;
        long room = MOST_BYTES;
        for (int bucket = 0; bucket < buckets; bucket++) {
            long bytes = ours.bytes(bucket) + theirs.bytes(bucket);
            if (ours.sum(bucket) != theirs.sum(bucket)) {
                chosen.set(bucket, bytes <= room);
                complete &= bytes <= room;
                room -= bytes <= room ? bytes : 0;
            }
        }
        return new Result(ours.rows, theirs.rows, chosen.isEmpty() ? List.of() : name(chosen, ours), complete);
    }

    private List<Difference> name(BitSet chosen, Sums first) {
        Map<Long, List<Held>> held = new HashMap<>();
        scanCopy(row -> print(row, (identity, print, same) -> {
            if (chosen.get(bucket(identity))) {
                held.computeIfAbsent(identity, unused -> new ArrayList<>(1)).add(new Held(print, row.copy()));
            }
        }));
        List<Map.Entry<Long, Row>> unmatched = new ArrayList<>();
        long[] sumAgain = new long[1];
        scanSource(source -> print(prints.gauge().expected(source), (identity, print, common) -> {
            if (chosen.get(bucket(identity))) {
                sumAgain[0] += print;
                if (!removeEqual(held.getOrDefault(identity, List.of()), print)) {
                    unmatched.add(Map.entry(identity, source.copy()));
                }
            }
        }));
        // A table with no snapshots is held still for one reading only.
        if (sumAgain[0] != chosen.stream().mapToLong(first::sum).sum()) {
            throw changed();
        }
        return pair(unmatched, held);
    }

    private List<Difference> pair(List<Map.Entry<Long, Row>> unmatched, Map<Long, List<Held>> held) {
        List<Difference> differences = new ArrayList<>();
        for (Map.Entry<Long, Row> source : unmatched) {
            List<Held> others = held.getOrDefault(source.getKey(), List.of());
            differences.add(prints.difference(
                    others.isEmpty() ? null : others.remove(others.size() - 1).row(), source.getValue()));
        }
        held.values().forEach(extra -> extra.forEach(row -> differences.add(prints.difference(row.row(), null))));
        differences.sort(Comparator.<Difference>comparingInt(
                        difference -> difference.name().length())
                .thenComparing(Difference::name));
        return differences;
    }

    private void print(Row common, Printed printed) {
        long whole = prints.whole(common);
        long identity = prints.identity(common, whole);
        BitSet steady = inFlight.steadyColumns(identity);
        if (steady == null) {
            printed.take(identity, whole, common);
        } else if (!steady.isEmpty()) {
            printed.take(identity, Prints.partial(common, identity, steady), common);
        }
    }

    private static boolean removeEqual(List<Held> rows, long print) {
        for (int place = rows.size() - 1; place >= 0; place--) {
            if (rows.get(place).print() == print) {
                rows.remove(place);
                return true;
            }
        }
        return false;
    }

    private void scanSource(Consumer<Row> rows) {
        for (Snapshot.Part part : parts) {
            if (!reader.read(part, rows)) {
                throw changed();
            }
        }
    }

    private void scanCopy(Consumer<Row> rows) {
        if (!prints.gauge().scan(rows)) {
            throw changed();
        }
    }

    private ReplicationException changed() {
        return ReplicationException.changed(parts.get(0).table().name());
    }

    private int bucket(long identity) {
        return (int) identity & (buckets - 1);
    }

    /** One side's buckets. Each has its sum and its bytes side by side, for one miss of the cache. */
    private final class Sums implements Printed {
        private final long[] cells = new long[2 * buckets];
        long read;
        long rows;

        @Override
        public void take(long identity, long print, Row row) {
            cells[2 * bucket(identity)] += print;
            cells[2 * bucket(identity) + 1] += row.size() + ROW_OVERHEAD;
            rows++;
        }

        long sum(int bucket) {
            return cells[2 * bucket];
        }

        long bytes(int bucket) {
            return cells[2 * bucket + 1];
        }
    }
}
