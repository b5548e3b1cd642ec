package millrace.kafka.source;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Position;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.source.ChangeStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The topics' records, with a commit after each batch of them. A topic does not show where its source's transactions end. */
final class KafkaStream implements ChangeStream {
    private static final Duration PATIENCE = Duration.ofMillis(100);
    private static final Duration IDENTIFY_EVERY = Duration.ofMillis(250);

    private final Catalog catalog;
    private final Brokers brokers;
    private final Records records;
    private final Map<String, Translation> topics = new HashMap<>();
    private final Queue<Event> events = new ArrayDeque<>();
    private Offsets reached;
    private long identifiedNanos = System.nanoTime();
    private long newestMicros;
    private boolean behind;

    /** It is thrown once all that came before it has been given. */
    private @Nullable ReplicationException failure;

    KafkaStream(
            Catalog catalog,
            Brokers brokers,
            Scope scope,
            Records.Opener opener,
            Offsets from,
            Map<Table, Place> tables,
            Predicate<Table> keyless) {
        this.catalog = catalog;
        this.brokers = brokers;
        this.reached = from;
        Map<TopicPartition, Long> starts = new HashMap<>();
        tables.forEach((table, place) -> scope.partitionsOf(catalog.topicOf(table))
                .forEach(partition -> starts.put(partition, place.offset(partition.partition()))));
        this.records = opener.open(starts);
        tables.forEach((table, place) -> {
            Topic topic = catalog.topicOf(table);
            Merge merge = new Merge(
                    scope.partitionsOf(topic), place, Shape.of(table).subject().connector(), records, brokers);
            topics.put(
                    topic.name(),
                    new Translation(
                            table,
                            keyless.test(table),
                            place,
                            topic.ends().size(),
                            scope,
                            merge,
                            catalog::expect,
                            this::add));
        });
    }

    @Override
    public @Nullable Event next() {
        if (events.isEmpty()) {
            if (failure != null) {
                throw failure;
            }
            read();
        }
        return events.poll();
    }

    private void read() {
        Set<String> heard = new HashSet<>();
        for (ConsumerRecord<byte[], byte[]> record : records.poll(PATIENCE)) {
            heard.add(record.topic());
            requireNonNull(topics.get(record.topic())).merge.add(record);
        }
        confirmIdentity(heard);
        Map<String, Place> places = new TreeMap<>(reached.topics());
        Set<TopicPartition> full = new HashSet<>();
        topics.forEach((name, topic) -> {
            try {
                topic.advance();
            } catch (ReplicationException e) {
                failure = e;
            }
            places.put(name, topic.place());
            topic.merge.addFull(full);
        });
        records.hold(full);
        behind = !heard.isEmpty() && records.behind();
        if (!events.isEmpty() || !places.equals(reached.topics())) {
            reached = new Offsets(places);
            events.add(
                    new Commit(reached, behind && newestMicros > 0 ? newestMicros : System.currentTimeMillis() * 1000));
        }
    }

    private void add(Event event) {
        events.add(event);
        if (event instanceof RowChange change) {
            newestMicros = change.transaction().commitEpochMicros();
        }
    }

    /** A consumer goes on in a new topic of the same name, if that has reached its offset. */
    private void confirmIdentity(Set<String> heard) {
        if (!heard.isEmpty() && System.nanoTime() - identifiedNanos > IDENTIFY_EVERY.toNanos()) {
            brokers.topics().ids(heard).forEach((name, id) -> {
                if (!id.equals(requireNonNull(topics.get(name)).topicId())) {
                    throw ReplicationException.stop(Topic.replaced(name));
                }
            });
            identifiedNanos = System.nanoTime();
        }
    }

    @Override
    public boolean behind() {
        return behind || !events.isEmpty();
    }

    @Override
    public void acknowledge(Position durable) {
        catalog.reach((Offsets) durable);
        records.acknowledge((Offsets) durable);
    }

    @Override
    public void close() {
        brokers.release(records);
    }
}
