package millrace.engine.load;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import millrace.api.data.Bytes;
import millrace.api.data.Row;
import millrace.api.source.Snapshot;
import millrace.api.target.Destination;
import millrace.api.target.Loader;
import millrace.engine.script.Refreshing;

/**
 * Gathers rows for a loader, in batches of the size that it likes. A batch shares one buffer, so the collector has nothing to move. Where
 * no other connection keeps the cores busy, the next is read into another while it is written.
 */
public final class Batcher {
    private static final int ROW_OVERHEAD = 48;

    final Loader loader;
    private final int batchBytes;
    private final Filling filling;
    private final Refreshing refreshing;
    private final BooleanSupplier alone;
    private Bytes cells = new Bytes(0);
    private Bytes handedOver = new Bytes(0);

    /** Where each row ends in {@link #cells}. */
    private int[] ends = new int[16];

    private int rows;
    private boolean overlaps;

    /** It is {@code alone} while the replication has nothing else under way. */
    public Batcher(Loader loader, Filling filling, Refreshing refreshing, BooleanSupplier alone) {
        this.alone = alone;
        this.filling = filling;
        this.refreshing = refreshing;
        this.loader = loader;
        this.batchBytes = (int) Math.min(loader.batchBytes(), filling.mostBytes());
    }

    /** Inserts a part's rows, and tells how many as it goes. Returns what {@link Snapshot.PartReader#read} does. */
    boolean copy(Snapshot.PartReader reader, Snapshot.Part part, Destination destination, LongConsumer written) {
        // A script's queue holds one batch.
        overlaps = alone.getAsBoolean() && !filling.countsRows();
        Handover.Giver<List<Row>> reading = batches -> {
            boolean whole = reader.read(part, row -> add(row, batches));
            flush(batches);
            return whole;
        };
        Consumer<List<Row>> writing = batch -> {
            if (!batch.isEmpty()) {
                filling.share().write(true, () -> refreshing.write(loader, destination, batch));
                written.accept(batch.size());
            }
        };
        return overlaps ? Handover.between(reading, writing) : reading.giveTo(writing);
    }

    private void add(Row row, Consumer<List<Row>> batches) {
        if ((long) cells.size() + row.size() + (long) rows * ROW_OVERHEAD > batchBytes || rows == filling.mostRows()) {
            flush(batches);
        }
        if (row.size() > batchBytes) {
            batches.accept(List.of(row));
            // Waits until it is written, so that no two of that size are in memory.
            batches.accept(List.of());
            return;
        }
        if (rows == ends.length) {
            ends = Arrays.copyOf(ends, 2 * rows);
        }
        cells.write(row.bytes(), row.start(), row.size());
        ends[rows++] = cells.size();
    }

    private void flush(Consumer<List<Row>> batches) {
        List<Row> batch = new ArrayList<>(rows);
        for (int row = 0; row < rows; row++) {
            batch.add(new Row(cells.array(), row == 0 ? 0 : ends[row - 1], ends[row]));
        }
        batches.accept(batch);
        if (overlaps) {
            Bytes free = handedOver;
            handedOver = cells;
            cells = free;
        }
        cells.clear();
        rows = 0;
    }
}
