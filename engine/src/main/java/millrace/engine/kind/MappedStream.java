package millrace.engine.kind;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.stream.IntStream;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bytes;
import millrace.api.data.Cascade;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Operation;
import millrace.api.data.Portable;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Sequence;
import millrace.api.data.Slabs;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.data.Transaction;
import millrace.api.data.Truncation;
import millrace.api.source.ChangeStream;
import millrace.api.source.Interest;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites each change for each of its table's mappings, and numbers the transactions.
 *
 * <p>A sequence is the commit time, or one more than the last if that is later. Each commit carries the clock as its time, so the
 * target stores it with the rows, and a new run goes on from there. Sequences so keep rising when the source's log starts anew or
 * its clock goes back, which one made from the log's position would not.
 */
final class MappedStream implements ChangeStream.Filter {
    private record Mapped(
            Table table, Position since, @Nullable Form form, boolean reloading) {}

    private final ChangeStream stream;
    private final Map<Table, List<Mapped>> byBase = new HashMap<>();
    private final Map<TableName, List<Mapped>> byName = new HashMap<>();
    private final @Nullable Table unitsOfWork;
    private final Queue<Event> ready = new ArrayDeque<>();
    private final Bytes cells = new Bytes(128);
    private final Slabs slabs = new Slabs();
    private long clock;
    private @Nullable Stamp open;

    /** Those that are {@code reloading} follow the log only up to the snapshot that they will be loaded from. */
    MappedStream(ChangeStream stream, Map<Table, Interest> tables, Set<Table> reloading, long clock) {
        this.stream = stream;
        this.clock = clock;
        this.unitsOfWork =
                tables.keySet().stream().filter(Forms::isUnitsOfWork).findAny().orElse(null);
        tables.forEach((table, interest) -> byBase.computeIfAbsent(table.base(), unused -> new ArrayList<>())
                .add(new Mapped(
                        table,
                        interest.since(),
                        table.derivation() instanceof Form form ? form : null,
                        reloading.contains(table))));
        byBase.forEach((base, mapped) -> byName.put(base.name(), mapped));
    }

    @Override
    public @Nullable Event next() {
        while (ready.isEmpty()) {
            Event event = read();
            if (event == null) {
                return null;
            } else if (event instanceof RowChange change) {
                rewrite(change);
            } else if (event instanceof Truncation truncation) {
                rewrite(truncation);
            } else if (event instanceof Commit commit) {
                end(commit);
            } else if (event instanceof Cascade cascade) {
                rewrite(cascade);
            }
        }
        return ready.remove();
    }

    /** A table that the log cannot follow is that for the mapping which has gone back furthest. The others find out in turn. */
    private @Nullable Event read() {
        try {
            return stream.next();
        } catch (ReplicationException e) {
            if (e.kind() != ReplicationException.Kind.STALE || e.isOfMapping()) {
                throw e;
            }
            throw ReplicationException.stale(
                    byName.getOrDefault(e.table(), List.of()).stream()
                            .reduce((one, other) -> one.since().covers(other.since()) ? other : one)
                            .map(mapped -> mapped.table().name())
                            .orElse(e.table()),
                    String.valueOf(e.getMessage()));
        }
    }

    private void rewrite(RowChange change) {
        Stamp stamp = stampOf(change.transaction());
        long intent = stamp.nextIntent();
        for (Mapped mapped : requireNonNull(byBase.get(change.table()))) {
            if (!lacks(mapped, change.transaction())) {
                continue;
            }
            if (mapped.form() == null) {
                ready.add(change);
            } else {
                mapped.form().rewrite(change, stamp, intent, ready::add);
            }
        }
    }

    /** A child has only plain copies and CDs. */
    private void rewrite(Cascade cascade) {
        Transaction transaction = cascade.cause().transaction();
        Stamp stamp = stampOf(transaction);
        for (Mapped mapped : requireNonNull(byName.get(cascade.reference().child()))) {
            if (lacks(mapped, transaction) && mapped.form() instanceof HistoryForm cd) {
                cd.rewrite(cascade, stamp, stamp.nextIntent(), ready::add);
            } else if (lacks(mapped, transaction)) {
                ready.add(cascade);
            }
        }
    }

    private void rewrite(Truncation truncation) {
        Stamp stamp = stampOf(truncation.transaction());
        List<Truncation.Emptied> tables = new ArrayList<>();
        for (Truncation.Emptied emptied : truncation.tables()) {
            for (Mapped mapped : requireNonNull(byBase.get(emptied.table()))) {
                Table table = mapped.table();
                boolean unlisted = (table.kind() instanceof TableKind.Aggregate sums && !sums.base())
                        || !emptied.parts().isEmpty();
                // The reload is what has been asked for in place of rows that the log does not list.
                if (!lacks(mapped, truncation.transaction()) || (mapped.reloading() && unlisted)) {
                    continue;
                }
                if (unlisted && table.kind() instanceof TableKind.Aggregate) {
                    throw ReplicationException.stale(
                            table.name(), "it was truncated, and the log does not list the rows");
                }
                if (!table.kind().isCopy() && !emptied.parts().isEmpty()) {
                    throw ReplicationException.emptiedInPart(table.name());
                }
                tables.add(new Truncation.Emptied(table, emptied.parts()));
            }
        }
        if (!tables.isEmpty()) {
            ready.add(new Truncation(tables, stamp.transaction(), stamp.nextIntent()));
        }
    }

    private static boolean lacks(Mapped mapped, Transaction transaction) {
        return !mapped.since().covers(requireNonNull(transaction.end()));
    }

    private Stamp stampOf(Transaction transaction) {
        if (open == null) {
            clock = Math.max(clock + 1, transaction.commitEpochMicros());
            open = new Stamp(new Sequence(clock, 0), transaction.commitEpochMicros());
        }
        open.reach(transaction);
        return open;
    }

    private void end(Commit commit) {
        if (open != null && unitsOfWork != null) {
            Portable.write(cells, open.commit);
            Portable.write(cells, open.commit);
            Portable.write(cells, open.time());
            // No log names the user, and only sync would have a qualifier or a code.
            IntStream.range(0, 3).forEach(column -> cells.writeInt(Row.NULL));
            Portable.write(cells, commit.position().toString());
            ready.add(new RowChange(unitsOfWork, Operation.INSERT, null, slabs.take(cells), open.transaction()));
        }
        open = null;
        clock = Math.max(clock, commit.epochMicros());
        ready.add(new Commit(commit.position(), clock));
    }

    @Override
    public ChangeStream inner() {
        return stream;
    }
}
