package millrace.stage;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bytes;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.Sequence;
import millrace.api.data.Slabs;
import millrace.api.data.Table;
import millrace.api.source.Log;
import millrace.api.source.Snapshot;
import millrace.sql.Link;
import millrace.sql.history.HistorySql;
import millrace.sql.history.PortableRows;

/**
 * Tables as their original source has them, at the place in the stage that stands for the same moment. The capture is first taken
 * past the snapshot, and the UOW table then says which of its transactions the snapshot holds.
 */
record OriginSnapshot(Snapshot inner, Position position, Map<Table, Table> own, Runnable endTurn)
        implements Snapshot.Filter {
    private record Share(Table table, Part part) implements Part {
        @Override
        public long estimatedRows() {
            return part.estimatedRows();
        }

        @Override
        public boolean holdsWriters() {
            return part.holdsWriters();
        }
    }

    static Snapshot take(OriginTables origin, Link link, String subscriber, List<Table> tables, int readers) {
        Runnable endTurn = origin.origin.takeTurn();
        Snapshot snapshot = null;
        try {
            Synchpoints before = Listing.read(link, subscriber).heads();
            Map<Table, Table> own = origin.find(tables);
            snapshot = origin.source().snapshot(List.copyOf(own.values()), readers);
            origin.origin.catchUp();
            Listing listing = Listing.read(link, subscriber);
            String group = "";
            for (Table table : tables) {
                group = listing.unchanged(table.name(), Shape.of(table)).group();
                if (!own.containsKey(table)) {
                    throw ReplicationException.changed(table.name());
                }
            }
            Log log = origin.source().log(group);
            Sequence held = lastHeld(
                    link,
                    log,
                    snapshot.position(),
                    before.of(group),
                    listing.heads().of(group));
            return new OriginSnapshot(snapshot, before.with(group, held), own, endTurn);
        } catch (RuntimeException e) {
            if (snapshot != null) {
                snapshot.close();
            }
            endTurn.run();
            throw e;
        }
    }

    /** All up to {@code before} was in the stage before the snapshot was taken. */
    private static Sequence lastHeld(Link link, Log log, Position snapshot, Sequence before, Sequence head) {
        AtomicReference<Sequence> last = new AtomicReference<>(before);
        link.transact("read the UOW table", () -> {
            HistorySql units = Stored.unitsOfWork(link, List.of(Ibmsnap.UOWID, Ibmsnap.POSITION));
            Table table = units.copy().destination().table();
            return PortableRows.read(
                    link.connection,
                    link.dialect,
                    units.copy(),
                    units.sequences().between(before, head),
                    row -> {
                        if (snapshot.covers(log.position((String) requireNonNull(table.value(row, 1))))) {
                            last.accumulateAndGet(
                                    Sequence.of((byte[]) requireNonNull(table.value(row, 0))), Sequence::max);
                        }
                    });
        });
        return requireNonNull(last.get());
    }

    @Override
    public List<Part> split(Table table, int atMost) {
        return inner.split(requireNonNull(own.get(table)), atMost).stream()
                .<Part>map(part -> new Share(table, part))
                .toList();
    }

    @Override
    public boolean read(Part share, PartReader ofInner, Consumer<Row> rows) {
        Bytes cells = new Bytes(256);
        Slabs slabs = new Slabs();
        Part part = ((Share) share).part();
        return ofInner.read(part, row -> rows.accept(OriginTables.portable(part.table(), row, cells, slabs)));
    }

    @Override
    public void close() {
        inner.close();
        endTurn.run();
    }
}
