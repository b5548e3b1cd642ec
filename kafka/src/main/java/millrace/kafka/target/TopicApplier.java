package millrace.kafka.target;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Commit;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Truncation;
import millrace.api.sync.Desk;
import millrace.api.target.Applier;
import millrace.api.target.Destination;
import millrace.api.target.Ledger;
import millrace.api.target.Mark;
import millrace.api.target.RowFetcher;
import millrace.api.target.Step;
import millrace.api.target.Tally;
import millrace.kafka.envelope.Layout;
import millrace.kafka.envelope.Message;

/** Sends each change, in source order. A transaction of the source's that comes in pieces stays in one of Kafka's. */
final class TopicApplier implements Applier {
    private final Publisher publisher;
    private final RowFetcher source;
    private final Map<Table, Layout> layouts = new HashMap<>();
    private boolean closed;

    TopicApplier(Publisher publisher, List<Destination> destinations, RowFetcher source) {
        this.publisher = publisher;
        this.source = source;
        destinations.forEach(destination -> layouts.put(destination.table(), publisher.layoutOf(destination)));
    }

    /** No record can be taken back alone, so none is sent until all are made. */
    @Override
    public synchronized Map<Table, Tally> apply(List<Step> steps) {
        List<Message> messages = new ArrayList<>();
        write(steps, messages::add);
        messages.forEach(publisher::send);
        return Map.of();
    }

    @Override
    public synchronized Map<Table, Tally> applyOrExplain(List<Step> steps) {
        write(steps, publisher::send);
        return Map.of();
    }

    @Override
    public synchronized void commit(Commit reached, Ledger ledger, boolean durable) {
        confirmOpen();
        publisher.commit(changes -> {
            changes.reach(reached);
            ledger.counts().forEach((table, counts) -> changes.count(table.name(), counts.changes(), 0));
        });
    }

    @Override
    public void commitShare(Mark mark, Ledger ledger) {
        throw alone();
    }

    @Override
    public synchronized void rollBack() {
        publisher.abort();
    }

    @Override
    public Desk desk() {
        throw KafkaTarget.noCopies();
    }

    @Override
    public Applier sibling() {
        throw alone();
    }

    @Override
    public boolean hasSavepoints() {
        return true;
    }

    @Override
    public boolean holdsUpSibling() {
        return false;
    }

    /** A unit may still be under way on another thread, and must not commit its position once its records are undone. */
    @Override
    public synchronized void close() {
        closed = true;
        publisher.abandon();
    }

    private void write(List<Step> steps, Consumer<Message> out) {
        confirmOpen();
        for (Step step : steps) {
            if (step instanceof Step.Batch batch) {
                Layout layout = layoutOf(batch.table());
                for (RowChange change : batch.changes()) {
                    write(layout, change, out);
                }
            } else if (step instanceof Step.Truncate truncate) {
                truncate(truncate.truncation(), out);
            } else if (step instanceof Step.Propagate cascade) {
                throw ReplicationException.stale(
                        cascade.reference().child(), "a foreign key's action has changed its rows");
            }
        }
    }

    private void write(Layout layout, RowChange change, Consumer<Message> out) {
        if (change.operation() == Operation.INSERT) {
            out.accept(publisher.envelopes.inserted(layout, whole(change), change.transaction()));
        } else {
            Row after = change.operation() == Operation.DELETE ? null : whole(change);
            publisher.envelopes.changed(layout, change.before(), after, change.transaction(), out);
        }
    }

    /** A fetched value may be newer than its change. The change that made it follows, so each key's last record is right. */
    private Row whole(RowChange change) {
        Row row = change.newRow().filledFrom(change.identity());
        return row.hasAbsentCell() ? row.filledFrom(requireNonNullElse(source.fetch(change.table(), row), row)) : row;
    }

    private void truncate(Truncation truncation, Consumer<Message> out) {
        for (Truncation.Emptied emptied : truncation.tables()) {
            if (!emptied.parts().isEmpty()) {
                throw ReplicationException.emptiedInPart(emptied.table().name());
            }
            out.accept(publisher.envelopes.truncated(layoutOf(emptied.table()), truncation.transaction()));
        }
    }

    private void confirmOpen() {
        if (closed) {
            throw ReplicationException.retry("the applier is closed");
        }
    }

    private Layout layoutOf(Table table) {
        return requireNonNull(layouts.get(table));
    }

    private static IllegalStateException alone() {
        return new IllegalStateException("Kafka's pace allows one writer");
    }
}
