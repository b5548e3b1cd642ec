package millrace.bench.race;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.StreamSupport;
import millrace.bench.contender.Contender;
import millrace.bench.contender.ContenderFailure;
import millrace.bench.contender.Deadline;
import millrace.bench.contender.FinishLine;
import millrace.bench.contender.Millrace;
import millrace.bench.contender.MillracePlugin;
import millrace.bench.contender.Publisher;
import millrace.bench.contender.Replication;
import millrace.bench.database.Database;
import millrace.bench.database.Servers;
import millrace.bench.report.Heading;
import millrace.bench.report.Outcome;
import millrace.bench.report.Results;
import millrace.bench.workload.Workload;
import millrace.sandbox.KafkaBroker;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Times a backlog from PostgreSQL into the topics of one broker. A figure counts only if they then hold a record for each change. Millrace runs twice: by its command, and by its source connector. */
public record PublishRace(MillracePlugin plugin, List<String> workloads, double scale) implements KafkaRace {
    private static final String CHANGES =
            "SELECT sum(n_tup_ins + n_tup_upd + n_tup_del) FROM pg_stat_user_tables WHERE relname <> '"
                    + FinishLine.TABLE + "'";
    private static final String FROM_NOW = "load: none\n";

    @Override
    public Heading heading() {
        return new Heading("PostgreSQL to Kafka", "s", true);
    }

    @Override
    public void run(Workload workload, Servers servers, KafkaBroker broker, List<Contender> contenders, Results results)
            throws IOException, InterruptedException {
        Database source = servers.source();
        Map<String, Replication> attached = new LinkedHashMap<>();
        for (Contender contender : contenders) {
            attached.put(contender.name(), attach(contender, source, broker));
            if (contender instanceof Millrace) {
                attached.put(
                        plugin.name(), Publisher.ofMillrace(plugin.plugins(), source, broker, prefixOf(plugin.name())));
            }
        }
        long before = Long.parseLong(source.query(CHANGES).get(0));
        FinishLine finish = Course.writeBacklog(source, workload);
        servers.settle();
        long changes = Long.parseLong(source.query(CHANGES).get(0)) - before;
        Course.progress("%s: %,d changes".formatted(workload.name(), changes));
        for (Map.Entry<String, Replication> lane : attached.entrySet()) {
            results.add(
                    workload.name(),
                    lane.getKey(),
                    time(workload, lane.getKey(), lane.getValue(), broker, finish, changes));
        }
    }

    @Override
    public boolean hasMillraceFailed(Results results) {
        return results.hasFailed(Millrace.NAME) || results.hasFailed(plugin.name());
    }

    private Replication attach(Contender contender, Database source, KafkaBroker broker)
            throws IOException, InterruptedException {
        if (contender instanceof Millrace millrace) {
            String topics = broker.address(prefixOf(contender.name()));
            millrace.runOnce(source.address(), topics, FROM_NOW, Course.timeLimit(scale));
            return millrace.follow(source.address(), topics, FROM_NOW);
        }
        return Publisher.ofDebezium(source, broker, prefixOf(contender.name()));
    }

    private Outcome time(
            Workload workload,
            String runner,
            Replication replication,
            KafkaBroker broker,
            FinishLine finish,
            long changes)
            throws IOException, InterruptedException {
        String tables = prefixOf(runner) + ".public.";
        try (replication;
                Consumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                        Map.of(
                                "bootstrap.servers",
                                broker.servers(),
                                "isolation.level",
                                "read_committed",
                                "auto.offset.reset",
                                "earliest"),
                        new ByteArrayDeserializer(),
                        new ByteArrayDeserializer())) {
            consumer.assign(List.of(new TopicPartition(tables + FinishLine.TABLE, 0)));
            consumer.poll(Duration.ofSeconds(1));
            Deadline deadline = new Deadline(Course.timeLimit(scale), "the last change to arrive");
            long began = System.nanoTime();
            replication.start();
            while (StreamSupport.stream(consumer.poll(Duration.ofSeconds(2)).spliterator(), false)
                    .noneMatch(record -> finish.isIn(new String(record.value(), UTF_8)))) {
                replication.requireRunning();
                deadline.requireTimeLeft();
            }
            long took = System.nanoTime() - began;
            // The line's partition may be a moment ahead of the others.
            Thread.sleep(1000);
            OptionalLong peak = replication.peakMemory();
            long records = count(consumer, tables);
            if (records != changes) {
                throw new ContenderFailure("unequal", records + " records for " + changes + " changes");
            }
            return Course.finished(workload.name(), runner, took, peak);
        } catch (ContenderFailure failure) {
            return Course.failed(workload.name(), runner, failure);
        }
    }

    /** Tombstones are left out. */
    private static long count(Consumer<byte[], byte[]> consumer, String tables) {
        List<TopicPartition> partitions = consumer.listTopics().keySet().stream()
                .filter(topic -> topic.startsWith(tables) && !topic.endsWith(FinishLine.TABLE))
                .map(topic -> new TopicPartition(topic, 0))
                .toList();
        consumer.assign(partitions);
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        long records = 0;
        while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                records += record.value() == null ? 0 : 1;
            }
        }
        return records;
    }

    private static String prefixOf(String runner) {
        return runner.toLowerCase(Locale.ROOT).replaceAll("\\W", "");
    }
}
