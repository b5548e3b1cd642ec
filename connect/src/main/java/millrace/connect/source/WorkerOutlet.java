package millrace.connect.source;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.kafka.envelope.Frames;
import millrace.kafka.envelope.Message;
import millrace.kafka.outlet.Incarnations;
import millrace.kafka.outlet.Outlet;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * A worker as the outlet of one session. Connect runs one task and fences off the former, so a claim always succeeds. Topics are the
 * worker's to create, and all that is known of one is where this connector's records went in it.
 */
final class WorkerOutlet implements Outlet, Outlet.Sender {
    /** The worker keeps about 300 bytes for each record of a transaction, which may take a third of its memory. */
    private static final long MOST_RECORDS = Runtime.getRuntime().maxMemory() / 900;

    private final Conveyor conveyor;
    private final Offsets offsets;
    private final Watermarks watermarks;
    private final Duration timeOut;
    private final Incarnations incarnations;
    private final Set<String> topics = new HashSet<>();
    private long records;
    private long beganNanos;
    private boolean closed;

    WorkerOutlet(Conveyor conveyor, Offsets offsets, Watermarks watermarks, Duration timeOut) {
        this.conveyor = conveyor;
        this.offsets = offsets;
        this.watermarks = watermarks;
        this.timeOut = timeOut;
        this.incarnations = new Incarnations(
                names -> names.stream().collect(Collectors.toMap(name -> name, watermarks::incarnationOf)));
    }

    @Override
    public String identity() {
        return "Kafka Connect";
    }

    @Override
    public Map<String, String> state() {
        return offsets.entries();
    }

    @Override
    public Map<String, String> notes() {
        return Map.copyOf(offsets.notes);
    }

    @Override
    public void note(Map<String, @Nullable String> changes) {
        Outlet.apply(changes, offsets.notes);
    }

    @Override
    public boolean isOwned() {
        return false;
    }

    @Override
    public Sender claim() {
        return this;
    }

    @Override
    public Sender seize() {
        return this;
    }

    @Override
    public Map<String, String> incarnations(Set<String> names) {
        return incarnations.tell(names);
    }

    @Override
    public void create(String topic) {}

    @Override
    public boolean holdsRecords(String topic) {
        return offsets.entries().containsKey(Watermarks.entryOf(topic));
    }

    /** Another connector may have filled it, as when this one has taken over from Debezium. */
    @Override
    public boolean mayHoldRecords(String topic) {
        return true;
    }

    @Override
    public synchronized void send(Message message) {
        confirmOpen();
        if (records++ == 0) {
            beganNanos = System.nanoTime();
        } else if (records > MOST_RECORDS) {
            throw ReplicationException.stop(new Problem(
                    message.table(),
                    "a transaction has more than " + MOST_RECORDS
                            + " records, and a worker keeps a note of each until its end",
                    "give the workers more memory, and restart the task. Nothing is lost"));
        }
        ProducerRecord<byte[], byte[]> record = message.record(Frames::fresh);
        topics.add(record.topic());
        conveyor.put(offsets.row(record));
    }

    @Override
    public synchronized void commit(Map<String, @Nullable String> changes) {
        confirmOpen();
        Map<String, @Nullable String> all = new HashMap<>(changes);
        topics.stream().filter(topic -> !holdsRecords(topic)).forEach(topic -> all.put(Watermarks.entryOf(topic), ""));
        if (records > 0 || !all.isEmpty()) {
            store(all);
        }
        records = 0;
        topics.clear();
        if (storeWatermarks()) {
            incarnations.confirmSame();
        }
    }

    /** The worker tells where records went only after their commit, so that takes another. Returns whether any were due. */
    private boolean storeWatermarks() {
        Map<String, @Nullable String> entries = new HashMap<>();
        watermarks.takeUnstored().forEach((topic, mark) -> entries.put(Watermarks.entryOf(topic), mark));
        if (!entries.isEmpty()) {
            store(entries);
        }
        return !entries.isEmpty();
    }

    private void store(Map<String, @Nullable String> changes) {
        offsets.carriers(changes).forEach(conveyor::put);
        conveyor.commitWith(offsets.end(Passing.Role.COMMIT));
        Outlet.apply(changes, offsets.entries());
    }

    @Override
    public synchronized void abort() {
        if (records > 0) {
            records = 0;
            topics.clear();
            conveyor.put(offsets.end(Passing.Role.ABORT));
        }
    }

    @Override
    public synchronized boolean isAging() {
        return records > MOST_RECORDS / 2 || (records > 0 && System.nanoTime() - beganNanos > timeOut.toNanos() / 2);
    }

    @Override
    public synchronized void close() {
        closed = true;
        try {
            abort();
        } catch (ReplicationException e) {
            // The task is stopping, and the worker undoes the transaction.
        }
    }

    private void confirmOpen() {
        if (closed) {
            throw ReplicationException.retry("the session is closed");
        }
    }
}
