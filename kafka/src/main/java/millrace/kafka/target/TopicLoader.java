package millrace.kafka.target;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.data.Transaction;
import millrace.api.source.Definition;
import millrace.api.target.Destination;
import millrace.api.target.Difference;
import millrace.api.target.Loader;
import millrace.kafka.envelope.Layout;
import millrace.kafka.outlet.Outlet;

/**
 * Sends a snapshot's rows as reads.
 *
 * <p>A consumer cannot be made to forget a record, so its commit leaves rows in the open transaction. They commit with the state that
 * says that their table is loaded, which is the next thing that the engine stores, and a killed load has sent nothing. Only a table that
 * takes longer than a transaction may is committed in pieces. If that load is killed, the next finds records, and begins with a truncation.
 */
final class TopicLoader implements Loader {
    private static final int BATCH_BYTES = 256 << 10;

    private final Outlet outlet;
    private final Publisher publisher;
    private final Map<Table, Layout> layouts = new HashMap<>();
    private boolean unfinished;

    TopicLoader(Outlet outlet, Publisher publisher) {
        this.outlet = outlet;
        this.publisher = publisher;
    }

    @Override
    public List<String> create(Destination destination, Definition definition) {
        outlet.create(destination.name().dotted());
        return List.of();
    }

    /** The snapshot that follows may be long in coming, so this is not left open. */
    @Override
    public void empty(List<Destination> destinations) {
        destinations.forEach(this::truncate);
        publisher.commit(changes -> {});
    }

    /** A new topic needs no truncation, and a compacted one would refuse it. */
    @Override
    public void clear(List<Destination> destinations) {
        destinations.stream()
                .filter(destination -> outlet.mayHoldRecords(destination.name().dotted()))
                .forEach(this::truncate);
    }

    @Override
    public int batchBytes() {
        return BATCH_BYTES;
    }

    @Override
    public void insert(Destination destination, List<Row> rows) {
        offer(destination, rows).values().stream().findFirst().ifPresent(refusal -> {
            throw refusal;
        });
    }

    @Override
    public Map<Integer, ReplicationException> offer(Destination destination, List<Row> rows) {
        if (publisher.isAging()) {
            publisher.commit(changes -> {});
        }
        unfinished = true;
        Layout layout = layoutOf(destination);
        Map<Integer, ReplicationException> refusals = new TreeMap<>();
        for (int place = 0; place < rows.size(); place++) {
            try {
                publisher.send(publisher.envelopes.loaded(layout, rows.get(place)));
            } catch (ReplicationException e) {
                if (e.kind() != ReplicationException.Kind.REJECTED) {
                    throw e;
                }
                refusals.put(place, e);
            }
        }
        return refusals;
    }

    /** A read stands for the row with its key anyway. */
    @Override
    public void keepRows(Destination destination) {}

    @Override
    public boolean mend(Destination destination, List<Difference> differences) {
        throw KafkaTarget.noCopies();
    }

    @Override
    public List<String> index(Destination destination, Definition definition) {
        return List.of();
    }

    @Override
    public void commit() {
        unfinished = false;
    }

    @Override
    public void close() {
        if (unfinished) {
            publisher.abandon();
        }
    }

    private void truncate(Destination destination) {
        unfinished = true;
        publisher.send(publisher.envelopes.truncated(layoutOf(destination), Transaction.NONE));
    }

    private Layout layoutOf(Destination destination) {
        return layouts.computeIfAbsent(destination.table(), table -> publisher.layoutOf(destination));
    }
}
