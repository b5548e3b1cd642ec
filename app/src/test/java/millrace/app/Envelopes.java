package millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import millrace.sandbox.KafkaBroker;
import millrace.testkit.Eventually;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Writes topics record by record as Debezium does, for what is hard to make it write. JSON is given with ' for its quotes. */
final class Envelopes implements AutoCloseable {
    private final KafkaBroker broker = KafkaBroker.shared();
    private final String prefix = "t" + UUID.randomUUID().toString().substring(0, 8);
    private final Admin admin = Admin.create(Map.of("bootstrap.servers", broker.servers()));
    private Producer<String, String> producer = producer(Map.of());
    private long clock = 1_700_000_000_000_000_000L;
    private long logged;

    /** A table's topic. Each field is its name, its type and perhaps more of its schema, and the key is the first or none. */
    final class Topic {
        final String name;
        private final String connector;
        private final String source;
        private final boolean keyed;
        private List<String> fields;
        private int partition;
        private String header = "";
        private String snapshot = "false";
        private String place = "";
        private String run = "";

        private Topic(String path, String connector, String source, boolean keyed, String... fields) {
            this.name = prefix + "." + path;
            this.connector = connector;
            this.source = source;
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

        /** More members of {@code source}, for all records from now on. */
        Topic at(String members) {
            place = "," + members;
            return this;
        }

        /** The records from now on are of a new start of their producer. */
        Topic restart() {
            run = UUID.randomUUID().toString();
            return this;
        }

        Topic insert(String row) {
            return send("c", null, row);
        }

        Topic snapshot(String... rows) {
            long taken = logged;
            for (int row = 0; row < rows.length; row++) {
                logged = taken;
                snapshot = row == rows.length - 1 ? "last" : row == 0 ? "first_in_data_collection" : "true";
                send("r", null, rows[row]);
            }
            snapshot = "false";
            return this;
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
                            + "{'type':'struct','name':'io.debezium.connector." + connector
                            + ".Source','field':'source'},"
                            + "{'type':'string','field':'op'}]},'payload':{'before':" + row(before, fields.size())
                            + ",'after':" + row(after, fields.size())
                            + ",'source':{" + source.replace("#", String.valueOf(++logged)) + ",'snapshot':'" + snapshot
                            + "','ts_ms':1" + place + "},'op':'"
                            + operation + "','ts_ns':" + ++clock + "}}");
        }

        Topic raw(String key, String value) {
            ProducerRecord<String, String> record = new ProducerRecord<>(name, partition, json(key), json(value));
            if (!header.isEmpty()) {
                record.headers().add(header, "{}".getBytes(UTF_8));
            }
            if (!run.isEmpty()) {
                record.headers().add("__debezium.context.runId", run.getBytes(UTF_8));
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

        /** It is compacted as soon as it can be, and keeps a tombstone for this long. */
        Topic compacting(Duration tombstones) {
            return configure(Map.of(
                    "cleanup.policy",
                    "compact",
                    "segment.ms",
                    "1",
                    "min.cleanable.dirty.ratio",
                    "0",
                    "delete.retention.ms",
                    String.valueOf(tombstones.toMillis())));
        }

        Topic configure(Map<String, String> settings) {
            ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, name);
            await(() -> admin.incrementalAlterConfigs(Map.of(
                            topic,
                            settings.entrySet().stream()
                                    .map(setting -> new AlterConfigOp(
                                            new ConfigEntry(setting.getKey(), setting.getValue()),
                                            AlterConfigOp.OpType.SET))
                                    .toList()))
                    .all()
                    .get());
            return this;
        }

        /** Writes a row again and again, since the newest records are never compacted, until none is left between two offsets. */
        void awaitCompaction(long from, long to, String row) {
            TopicPartition first = new TopicPartition(name, 0);
            try (Consumer<String, String> consumer = new KafkaConsumer<>(
                    Map.of("bootstrap.servers", broker.servers(), "fetch.max.wait.ms", 5),
                    new StringDeserializer(),
                    new StringDeserializer())) {
                consumer.assign(List.of(first));
                Eventually.holds(() -> {
                    update(row);
                    consumer.seek(first, from);
                    assertThat(consumer.poll(Eventually.LIMIT).iterator().next().offset())
                            .isGreaterThanOrEqualTo(to);
                });
            }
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
        return ofPostgres(table, true, fields);
    }

    Topic keyless(String table, String... fields) {
        return ofPostgres(table, false, fields);
    }

    /** A table with a key, from another connector. A {@code #} in the members of its {@code source} is the place in the log. */
    Topic of(String path, String connector, String source, String... fields) {
        return new Topic(path, connector, source, true, fields);
    }

    /** A table with no key, whose records say where they are in the log only by {@link Topic#at}. */
    Topic unplaced(String table, String connector, String... fields) {
        return new Topic("public." + table, connector, "'db':'public','table':'" + table + "'", false, fields);
    }

    private Topic ofPostgres(String table, boolean keyed, String... fields) {
        return new Topic(
                "public." + table,
                "postgresql",
                "'db':'shop','schema':'public','table':'" + table + "','lsn':#",
                keyed,
                fields);
    }

    void setClockBack() {
        clock -= 1_000_000_000;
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
