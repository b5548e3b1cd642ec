package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import millrace.sandbox.KafkaBroker;
import millrace.testkit.Engine;
import millrace.testkit.Eventually;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A replication from a new database to topics of its own, and those topics as a consumer sees them. */
final class Published implements AutoCloseable {

    final TestDatabase source;
    final String prefix;
    final Product product;

    private final Path folder;
    private final KafkaBroker broker;
    private final Admin admin;
    private final Consumer<byte[], byte[]> consumer;

    /** Events share them, since a parsed one takes far more memory than its payload. */
    private final Map<Object, Object> schemas = new HashMap<>();

    /** One record. A tombstone has no value. */
    record Event(ConsumerRecord<byte[], byte[]> record, Map<?, ?> key, Map<?, ?> value) {
        Map<?, ?> payload() {
            return (Map<?, ?>) value.get("payload");
        }

        String op() {
            return value == null ? "tombstone" : (String) payload().get("op");
        }

        Map<?, ?> part(String name) {
            return (Map<?, ?>) payload().get(name);
        }

        /** As in {@code u {id=1} null {id=1, n=2}}. */
        @Override
        public String toString() {
            return op() + " " + (key == null ? null : key.get("payload"))
                    + (value == null ? "" : " " + part("before") + " " + part("after"));
        }
    }

    Published(Path folder, Engine engine) {
        this(folder, engine, KafkaBroker.shared());
    }

    Published(Path folder, Engine engine, KafkaBroker broker) {
        this.folder = folder;
        this.broker = broker;
        this.source = engine.source();
        this.prefix = "out-" + source.name();
        this.product = new Product(folder, source.address(), broker.address(prefix));
        Map<String, Object> settings = Map.of(
                "bootstrap.servers", broker.servers(), "isolation.level", "read_committed", "fetch.max.wait.ms", "5");
        this.admin = Admin.create(settings);
        this.consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        describe("", "");
    }

    /** Writes the replication's file, with options for the target's address and more lines. */
    void describe(String options, String more) {
        product.write(
                "r.yaml",
                "source: " + source.address() + "\ntarget: " + broker.address(prefix) + options + "\n" + more);
    }

    String once() {
        return must("run", "r.yaml", "--once");
    }

    String must(String... arguments) {
        return Runs.IN_PROCESS.awaitExit(folder, arguments, 0);
    }

    String fails(String... arguments) {
        return Runs.IN_PROCESS.awaitExit(
                folder, arguments.length == 0 ? new String[] {"run", "r.yaml", "--once"} : arguments, 1, 2);
    }

    /** All that is committed to a table's topic. The caller's writer has ended, or ends its transaction soon. */
    List<Event> events(String table) {
        return eventsOf(topicOf(table));
    }

    /** Removes every record of a topic of one partition, as retention does. */
    void expire(String table) {
        admin.deleteRecords(Map.of(new TopicPartition(topicOf(table), 0), RecordsToDelete.beforeOffset(-1)))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    void delete(String table) {
        deleteTopic(topicOf(table));
    }

    void deleteTopic(String topic) {
        admin.deleteTopics(List.of(topic))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    private String topicOf(String table) {
        return prefix + "." + (source.engine() == Engine.POSTGRESQL ? "public" : source.name()) + "." + table;
    }

    List<Event> eventsOf(String topic) {
        List<Event> events = new ArrayList<>();
        for (var partition : consumer.partitionsFor(topic)) {
            TopicPartition each = new TopicPartition(topic, partition.partition());
            long end = admin.listOffsets(Map.of(each, OffsetSpec.latest()))
                    .partitionResult(each)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .offset();
            consumer.assign(List.of(each));
            consumer.seek(each, 0);
            for (long began = System.nanoTime(); consumer.position(each) < end; ) {
                assertThat(Duration.ofNanos(System.nanoTime() - began))
                        .as("an open transaction's time")
                        .isLessThan(Eventually.LIMIT);
                consumer.poll(Duration.ofMillis(20))
                        .forEach(record -> events.add(new Event(record, parse(record.key()), parse(record.value()))));
            }
        }
        return events;
    }

    List<String> story(String table) {
        return events(table).stream().map(Event::toString).toList();
    }

    @Override
    public void close() {
        product.close();
        consumer.close();
        admin.close();
        source.close();
    }

    private Map<?, ?> parse(byte[] json) {
        if (json == null) {
            return null;
        }
        try {
            Map<String, Object> parsed = new LinkedHashMap<>(JSON.std.mapFrom(json));
            parsed.computeIfPresent("schema", (name, schema) -> schemas.computeIfAbsent(schema, first -> first));
            return parsed;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
