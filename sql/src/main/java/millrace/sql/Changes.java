package millrace.sql;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.target.Destination;
import millrace.api.target.Step.Batch;

/** Cuts batches to size, and names changes in messages. */
final class Changes {
    /** Bounds what one statement holds in memory, here and on the server. */
    private static final int STATEMENT_BYTES = 2 << 20;

    private Changes() {}

    @FunctionalInterface
    interface Sink {
        void accept(Batch piece) throws SQLException;
    }

    static void inPieces(Batch batch, Sink sink) throws SQLException {
        List<RowChange> changes = batch.changes();
        int first = 0;
        long bytes = 0;
        for (int next = 1; next <= changes.size(); next++) {
            bytes += changes.get(next - 1).size();
            if (bytes >= STATEMENT_BYTES || next == changes.size()) {
                sink.accept(new Batch(batch.table(), batch.action(), changes.subList(first, next), batch.ordered()));
                first = next;
                bytes = 0;
            }
        }
    }

    /** As in {@code the row (id)=(7) of public.orders}. */
    static String row(Destination destination, RowChange change) {
        Table table = destination.table();
        List<Integer> by = destination.key().isEmpty()
                ? IntStream.range(0, table.columns().size()).boxed().toList()
                : destination.key();
        return "the row " + table.describe(change.identity(), by) + " of " + destination.name();
    }
}
