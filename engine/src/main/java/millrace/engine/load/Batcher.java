package millrace.engine.load;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import millrace.api.data.Bytes;
import millrace.api.data.Row;
import millrace.api.source.Snapshot;
import millrace.api.target.Destination;
import millrace.api.target.Loader;
import millrace.engine.script.Refreshing;

/** Gathers rows for a loader, in batches of the size that it likes. They share one buffer, so the collector has nothing to move. */
final class Batcher {
    private static final int ROW_OVERHEAD = 48;

    private final Loader loader;
    private final int batchBytes;
    private final Filling filling;
    private final Refreshing refreshing;
    private final Bytes cells = new Bytes(0);

    /** Where each row ends in {@link #cells}. */
    private int[] ends = new int[16];

    private int rows;

    Batcher(Loader loader, Filling filling, Refreshing refreshing) {
        this.filling = filling;
        this.refreshing = refreshing;
        this.loader = loader;
        this.batchBytes = (int) Math.min(loader.batchBytes(), filling.mostBytes());
    }

    /** Inserts a part's rows, and tells how many as it goes. Returns what {@link Snapshot.PartReader#read} does. */
    boolean copy(Snapshot.PartReader reader, Snapshot.Part part, Destination destination, LongConsumer written) {
        boolean whole = reader.read(part, row -> add(row, destination, written));
        flush(destination, written);
        return whole;
    }

    private void add(Row row, Destination destination, LongConsumer written) {
        if ((long) cells.size() + row.size() + (long) rows * ROW_OVERHEAD > batchBytes || rows == filling.mostRows()) {
            flush(destination, written);
        }
        if (row.size() > batchBytes) {
            insert(List.of(row), destination, written);
            return;
        }
        if (rows == ends.length) {
            ends = Arrays.copyOf(ends, 2 * rows);
        }
        cells.write(row.bytes(), row.start(), row.size());
        ends[rows++] = cells.size();
    }

    private void flush(Destination destination, LongConsumer written) {
        List<Row> batch = new ArrayList<>(rows);
        for (int row = 0; row < rows; row++) {
            batch.add(new Row(cells.array(), row == 0 ? 0 : ends[row - 1], ends[row]));
        }
        rows = 0;
        cells.clear();
        if (!batch.isEmpty()) {
            insert(batch, destination, written);
        }
    }

    private void insert(List<Row> batch, Destination destination, LongConsumer written) {
        filling.share().write(true, () -> refreshing.write(loader, destination, batch));
        written.accept(batch.size());
    }
}
