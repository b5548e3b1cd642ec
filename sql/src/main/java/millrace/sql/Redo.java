package millrace.sql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Row;
import millrace.api.spool.Spool;
import millrace.api.target.Destination;
import org.jspecify.annotations.Nullable;

/** What a load has done in its open transaction. It stands in for a savepoint where there are none: undo all, and do this again. */
final class Redo implements AutoCloseable {
    private static final int MEMORY_BYTES = 512 << 10;

    private final RowInserter inserter;
    private final Runnable undo;
    private final List<Runnable> work = new ArrayList<>();
    private Spool rows = new Spool(MEMORY_BYTES);

    /** Rows are kept only from a transaction's first offer on, since most loads make none. */
    private boolean keepsRows;

    private boolean whole = true;

    /** {@code undo} rolls the transaction back. */
    Redo(RowInserter inserter, Runnable undo) {
        this.inserter = inserter;
        this.undo = undo;
    }

    void note(Runnable done) {
        work.add(done);
    }

    void note(Destination destination, List<Row> inserted) {
        whole &= keepsRows;
        if (whole && !inserted.isEmpty()) {
            inserted.forEach(rows::add);
            Iterable<Row> run = rows.endRun();
            work.add(() -> {
                List<Row> again = new ArrayList<>();
                run.forEach(again::add);
                inserter.insert(destination, again);
            });
        }
    }

    /** See {@link millrace.api.target.Loader#offer}. Halving would have more done again than going row by row does. */
    Map<Integer, ReplicationException> offer(Destination destination, List<Row> offered) {
        keepsRows = true;
        Map<Integer, ReplicationException> refusals = new HashMap<>();
        List<Row> taken = new ArrayList<>();
        if (attempt(destination, offered, 0, taken, refusals) != null) {
            for (int place = 0; place < offered.size(); place++) {
                ReplicationException refusal =
                        attempt(destination, offered.subList(place, place + 1), place, taken, refusals);
                if (refusal != null) {
                    refusals.put(place, refusal);
                }
            }
        }
        note(destination, taken);
        return refusals;
    }

    /** Returns the target's own refusal, after which all but these rows is written again. {@code taken} has rows that are yet to be noted. */
    private @Nullable ReplicationException attempt(
            Destination destination,
            List<Row> some,
            int first,
            List<Row> taken,
            Map<Integer, ReplicationException> refusals) {
        try {
            inserter.offer(destination, some).forEach((place, unfit) -> refusals.put(first + place, unfit));
            IntStream.range(0, some.size())
                    .filter(place -> !refusals.containsKey(first + place))
                    .forEach(place -> taken.add(some.get(place)));
            return null;
        } catch (ReplicationException e) {
            if (e.kind() != ReplicationException.Kind.REJECTED || !whole) {
                throw e;
            }
            note(destination, taken);
            taken.clear();
            undo.run();
            work.forEach(Runnable::run);
            return e;
        }
    }

    void committed() {
        work.clear();
        if (keepsRows) {
            rows.close();
            rows = new Spool(MEMORY_BYTES);
        }
        keepsRows = false;
        whole = true;
    }

    @Override
    public void close() {
        rows.close();
    }
}
