package millrace.bench.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import millrace.sandbox.KafkaBroker;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A broker that has been at work, as a real one has. Otherwise the first contender would pay for compiling the broker's code. */
public final class WarmBroker {
    private static final int TRANSACTIONS = 200;
    private static final int RECORDS_EACH = 5_000;

    private WarmBroker() {}

    public static KafkaBroker start() {
        KafkaBroker broker = KafkaBroker.start(Map.of(), List.of("-Xmx1g", "-XX:+UseParallelGC"));
        byte[] value = "warm ".repeat(200).getBytes(UTF_8);
        try (Producer<byte[], byte[]> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", broker.servers(), "transactional.id", "warm", "compression.type", "lz4"),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            producer.initTransactions();
            for (int transaction = 0; transaction < TRANSACTIONS; transaction++) {
                producer.beginTransaction();
                for (int record = 0; record < RECORDS_EACH; record++) {
                    Future<?> unused = producer.send(new ProducerRecord<>("warm", value));
                }
                producer.commitTransaction();
            }
        }
        return broker;
    }
}
