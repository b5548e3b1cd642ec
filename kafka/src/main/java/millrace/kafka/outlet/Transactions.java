package millrace.kafka.outlet;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.TableName;
import millrace.kafka.Cluster;
import millrace.kafka.Failures;
import millrace.kafka.envelope.Frames;
import millrace.kafka.envelope.Message;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.jspecify.annotations.Nullable;

/**
 * The writer's transactional producer. Its id is the control topic's name, so each writer fences off the one before, and ends what that
 * left open. After a failure it does nothing more: a commit that failed may have taken effect, and only a new writer can find out.
 */
final class Transactions implements Outlet.Sender, AutoCloseable {
    private static final String TIME_OUT = "transaction.timeout.ms";

    /** The most that brokers allow by default. */
    private static final String LONGEST_MILLIS = "900000";

    private static final Map<String, String> DEFAULTS = Map.of(
            TIME_OUT,
            LONGEST_MILLIS,
            // Nearly all of a record is its schema, which is the same as in the one before.
            "compression.type",
            "lz4",
            "batch.size",
            String.valueOf(512 << 10),
            // A commit sends at once.
            "linger.ms",
            "500",
            "max.request.size",
            String.valueOf(32 << 20),
            "buffer.memory",
            String.valueOf(64 << 20),
            // Also the least time between two questions for a new topic's leader.
            "retry.backoff.ms",
            "5");

    /** Only a record that may be too large is kept until its answer, to be named. */
    private static final int LARGE_BYTES = 100 << 10;

    private static final Duration CLOSING = Duration.ofSeconds(2);

    private final Failures failures;
    private final ControlTopic control;
    private final ControlWatch watch;
    private final Producer<byte[], byte[]> producer;
    private final Duration timeOut;
    private final Frames frames = new Frames();
    private final Map<TableName, Callback> callbacks = new HashMap<>();
    private final AtomicReference<@Nullable ReplicationException> failure = new AtomicReference<>();
    private volatile boolean open;
    private volatile long beganNanos;

    Transactions(Cluster cluster, ControlTopic control, ControlWatch watch) {
        Map<String, String> settings = new HashMap<>(DEFAULTS);
        settings.put("transactional.id", control.name());
        this.failures = cluster.failures().needing("Write", "a topic that starts with " + cluster.topicPrefix() + ".");
        this.control = control;
        this.watch = watch;
        this.producer = cluster.producer(settings);
        this.timeOut = Duration.ofMillis(
                Long.parseLong(cluster.option(TIME_OUT).orElse(LONGEST_MILLIS).strip()));
    }

    static ReplicationException fenced() {
        return ReplicationException.retry("another process has taken the replication over, or dropped it");
    }

    void fence() {
        attempt(producer::initTransactions);
    }

    @Override
    public void send(Message message) {
        // The producer has copied a record into its batch by the time that send returns.
        ProducerRecord<byte[], byte[]> record = message.record(frames::reused);
        byte[] value = record.value();
        Callback callback = value != null && value.length > LARGE_BYTES
                ? callback(message.table(), message::subject)
                : callbacks.computeIfAbsent(message.table(), table -> callback(table, () -> "a record"));
        attempt(() -> send(record, callback));
    }

    @Override
    public void commit(Map<String, @Nullable String> changes) {
        attempt(() -> {
            // The state's readers wait for a transaction that has written to it, so it comes last.
            producer.flush();
            Callback callback = callback(null, () -> "the replication's state");
            changes.forEach((key, value) -> send(control.record(ControlTopic.STATE, key, value), callback));
            // The producer's thread looks for unsent records, and only then takes the lock for its next request.
            // A commit can overtake what was added in between, and the rows would commit without their position.
            producer.flush();
        });
        attempt(() -> end(producer::commitTransaction));
    }

    @Override
    public void abort() {
        attempt(() -> end(() -> {
            // An abort fails the records that are still waiting, which would look like refusals.
            producer.flush();
            producer.abortTransaction();
        }));
    }

    @Override
    public boolean isAging() {
        return isOlderThan(timeOut.multipliedBy(2).dividedBy(3));
    }

    /** Given a moment, the producer aborts its transaction, which consumers would otherwise wait for. Any thread may call this. */
    @Override
    public void close() {
        failure.compareAndSet(null, ReplicationException.retry("the producer is closed"));
        producer.close(CLOSING);
    }

    private void send(ProducerRecord<byte[], byte[]> record, Callback callback) {
        if (!open) {
            producer.beginTransaction();
            beganNanos = System.nanoTime();
            open = true;
        }
        Future<?> unused = producer.send(record, callback);
    }

    private void end(Runnable how) {
        if (open) {
            how.run();
            open = false;
        }
    }

    private void attempt(Runnable call) {
        if (failure.get() == null) {
            try {
                call.run();
            } catch (KafkaException | IllegalStateException e) {
                failure.compareAndSet(null, judge(e));
            }
        }
        ReplicationException first = failure.get();
        if (first != null) {
            // Each caller may add to what it is thrown.
            throw watch.explain(new ReplicationException(first.kind(), String.valueOf(first.getMessage()), null));
        }
    }

    private Callback callback(@Nullable TableName table, Supplier<String> subject) {
        return (sent, refusal) -> {
            if (refusal instanceof RecordTooLargeException) {
                refuse(
                        table,
                        subject,
                        refusal,
                        "raise the topic's max.message.bytes, and beyond 32 MB the address's max.request.size and buffer.memory");
            } else if (refusal instanceof InvalidRecordException) {
                refuse(
                        table,
                        subject,
                        refusal,
                        "a truncation, and a row of a table with no key, need a topic that is not compacted");
            } else if (refusal != null) {
                failure.compareAndSet(null, judge(refusal));
            }
        };
    }

    private void refuse(@Nullable TableName table, Supplier<String> subject, Exception refusal, String remedy) {
        failure.compareAndSet(
                null,
                ReplicationException.stop(
                        new Problem(table, subject.get() + " was refused by " + failures.describe(refusal), remedy)));
    }

    /** The broker ends a transaction that has run out of time by fencing its producer, and it would do so again. */
    private ReplicationException judge(Exception cause) {
        if (!Stream.<Throwable>iterate(cause, Objects::nonNull, Throwable::getCause)
                .anyMatch(Transactions::endsTerm)) {
            return failures.of(cause);
        }
        return isOlderThan(timeOut)
                ? ReplicationException.stop(new Problem(
                        null,
                        "a transaction took more than its " + timeOut.toMillis()
                                + " ms to send, and Kafka has undone it",
                        "raise " + TIME_OUT
                                + " in the address, and the brokers' transaction.max.timeout.ms. Nothing is lost"))
                : fenced();
    }

    private static boolean endsTerm(Throwable cause) {
        return cause instanceof ProducerFencedException
                || cause instanceof InvalidProducerEpochException
                || cause instanceof InvalidTxnStateException
                || cause instanceof InvalidPidMappingException
                || cause instanceof TransactionAbortableException;
    }

    private boolean isOlderThan(Duration age) {
        return open && System.nanoTime() - beganNanos > age.toNanos();
    }
}
