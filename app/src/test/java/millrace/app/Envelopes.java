package millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import millrace.sandbox.KafkaBroker;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;

/** Writes topics record by record as Debezium does, for what is hard to make it write. JSON is given with ' for its quotes. */
final class Envelopes implements AutoCloseable {
    private final KafkaBroker broker = KafkaBroker.shared();
    private final String prefix = "t" + UUID.randomUUID().toString().substring(0, 8);
    private final Admin admin = Admin.create(Map.of("bootstrap.servers", broker.servers()));
    private Producer<String, String> producer = producer(Map.of());
    private long clock = 1_700_000_000_000_000_000L;

    /** A table's topic. Each field is its name, its type and perhaps more of its schema, and the key is the first or none. */
    final class Topic {
        final String name;
        private final String table;
        private final boolean keyed;
        private List<String> fields;
        private int partition;
        private String header = "";

        private Topic(String table, boolean keyed, String... fields) {
            this.name = prefix + ".public." + table;
            this.table = table;
            this.keyed = keyed;
            this.fields = List.of(fields);
        }

        Topic alter(String... newFields) {
            fields = List.of(newFields);
            return this;
        }

        Topic in(int newPartition) {
            partition = newPartition;
            return this;
        }

        /** For the next record only. */
        Topic marked(String newHeader) {
            header = newHeader;
            return this;
        }

        Topic insert(String row) {
            return send("c", null, row);
        }

        Topic update(String row) {
            return send("u", null, row);
        }

        Topic delete(String row) {
            return send("d", row, null).bury(row);
        }

        Topic bury(String row) {
            return raw(key(row), null);
        }

        Topic truncate() {
            return send("t", null, null);
        }

        /** A row is its values, with {@code |} between them. */
        Topic send(String operation, String before, String after) {
            String row = "'type':'struct','optional':true,'fields':[" + schemas(fields) + "]";
            return raw(
                    operation.equals("t") ? null : key(after == null ? before : after),
                    "{'schema':{'type':'struct','fields':[{" + row + ",'field':'before'},{" + row + ",'field':'after'},"
                            + "{'type':'struct','name':'io.debezium.connector.postgresql.Source','field':'source'},"
                            + "{'type':'string','field':'op'}]},'payload':{'before':" + row(before, fields.size())
                            + ",'after':" + row(after, fields.size())
                            + ",'source':{'db':'shop','schema':'public','table':'" + table + "','ts_ms':1},'op':'"
                            + operation + "','ts_ns':" + ++clock + "}}");
        }

        Topic raw(String key, String value) {
            ProducerRecord<String, String> record = new ProducerRecord<>(name, partition, json(key), json(value));
            if (!header.isEmpty()) {
                record.headers().add(header, "{}".getBytes(UTF_8));
            }
            header = "";
            await(() -> producer.send(record).get());
            return this;
        }

        Topic create(int partitions) {
            await(() -> admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                    .all()
                    .get());
            return this;
        }

        Topic grow(int partitions) {
            await(() -> admin.createPartitions(Map.of(name, NewPartitions.increaseTo(partitions)))
                    .all()
                    .get());
            return this;
        }

        void trimTo(long offset) {
            await(() -> admin.deleteRecords(Map.of(new TopicPartition(name, 0), RecordsToDelete.beforeOffset(offset)))
                    .all()
                    .get());
        }

        Topic recreate() {
            await(() -> admin.deleteTopics(List.of(name)).all().get());
            reconnect(Map.of());
            return create(1);
        }

        private String key(String row) {
            return keyed
                    ? "{'schema':{'type':'struct','fields':[" + schemas(fields.subList(0, 1)) + "]},'payload':"
                            + row(row, 1) + "}"
                    : null;
        }

        private String row(String values, int count) {
            if (values == null) {
                return "null";
            }
            String[] cells = values.split("\\|");
            return Stream.iterate(0, place -> place < count, place -> place + 1)
                    .map(place -> "'" + fields.get(place).split(" ")[0] + "':" + cells[place])
                    .collect(joining(",", "{", "}"));
        }

        private static String schemas(List<String> fields) {
            return fields.stream()
                    .map(field -> field.split(" ", 3))
                    .map(parts -> "{'field':'" + parts[0] + "','type':'" + parts[1] + "',"
                            + (parts.length > 2 ? parts[2] : "'optional':true") + "}")
                    .collect(joining(","));
        }
    }

    String address() {
        return broker.address(prefix);
    }

    Topic keyed(String table, String... fields) {
        return new Topic(table, true, fields);
    }

    Topic keyless(String table, String... fields) {
        return new Topic(table, false, fields);
    }

    /** All that is written meanwhile is aborted. */
    void aborting(Runnable writes) {
        reconnect(Map.of("transactional.id", prefix));
        producer.initTransactions();
        producer.beginTransaction();
        writes.run();
        producer.abortTransaction();
        reconnect(Map.of());
    }

    private void reconnect(Map<String, Object> more) {
        producer.close();
        producer = producer(more);
    }

    private Producer<String, String> producer(Map<String, Object> more) {
        Map<String, Object> settings = new HashMap<>(more);
        settings.putAll(Map.of("bootstrap.servers", broker.servers(), "linger.ms", 0, "retry.backoff.ms", 10));
        return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    }

    private static String json(String text) {
        return text == null ? null : text.replace('\'', '"');
    }

    private static void await(Callable<?> request) {
        try {
            request.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        producer.close();
        admin.close();
    }
}
