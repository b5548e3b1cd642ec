package millrace.kafka;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import millrace.api.connector.Address;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Turns an address into clients. A setting comes from the caller's defaults, then from the address, and last from those that exactly
 * once rests on, which an address may not name.
 */
public final class Cluster {
    private static final Pattern TOPIC_PREFIX = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,127}");
    private static final Pattern WITH_PORT = Pattern.compile(".*:\\d+");
    private static final Map<String, String> OF_PRODUCER = Map.of("acks", "all", "enable.idempotence", "true");
    private static final Map<String, String> OF_CONSUMER = Map.of(
            "enable.auto.commit", "false",
            "auto.offset.reset", "none",
            "allow.auto.create.topics", "false");
    private static final Pattern RESERVED = Pattern.compile(
            "bootstrap\\.(servers|controllers)|retries|isolation\\.level|transactional\\.id"
                    + "|transaction\\.two\\.phase\\..*|partitioner\\.(class|ignore\\.keys)|(key|value)\\.(de)?serializer");

    private final Address address;
    private final Failures failures;
    private final Map<String, String> given = new HashMap<>();

    /** @param ownOptions those that the caller reads by {@link #option}. Every other has to be a setting of Kafka's clients. */
    public Cluster(Address address, Set<String> ownOptions) {
        this.address = address;
        this.failures = new Failures(address);
        if (address.hosts().isEmpty() || !isTopicPrefix(address.path())) {
            throw wrong(
                    "needs a broker, and a topic prefix of letters, digits, dots, dashes and underscores",
                    "write it as kafka://host:9092/topic-prefix");
        }
        given.put("bootstrap.servers", brokers());
        given.put("client.id", "millrace");
        given.put("enable.metrics.push", "false");
        given.put("metric.reporters", "");
        logIn();
        address.options().forEach((name, value) -> {
            if (!ownOptions.contains(name)) {
                given.put(passing(name), value);
            }
        });
    }

    public static boolean isTopicPrefix(String text) {
        return TOPIC_PREFIX.matcher(text).matches();
    }

    public String topicPrefix() {
        return address.path();
    }

    /** Names the cluster and the prefix, by whichever brokers they were reached. */
    public String identity(String clusterId) {
        return "kafka " + clusterId + " " + topicPrefix();
    }

    public Optional<String> option(String name) {
        return Optional.ofNullable(address.options().get(name));
    }

    public Failures failures() {
        return failures;
    }

    public Admin admin(Map<String, String> defaults) {
        return open(() -> Admin.create(settings(defaults, Map.of())));
    }

    /** It reads only what is committed, and commits no offset by itself. */
    public Consumer<byte[], byte[]> consumer(Map<String, String> defaults) {
        return consumer(defaults, IsolationLevel.READ_COMMITTED);
    }

    public Consumer<byte[], byte[]> consumer(Map<String, String> defaults, IsolationLevel of) {
        Map<String, String> fixed = new HashMap<>(OF_CONSUMER);
        fixed.put("isolation.level", of.toString());
        return open(() -> new KafkaConsumer<>(
                settings(defaults, fixed), new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    }

    /** It is transactional if the defaults hold a {@code transactional.id}. */
    public Producer<byte[], byte[]> producer(Map<String, String> defaults) {
        return open(() -> new KafkaProducer<>(
                settings(defaults, OF_PRODUCER), new ByteArraySerializer(), new ByteArraySerializer()));
    }

    /** Without any secret. */
    @Override
    public String toString() {
        return address.toString();
    }

    Map<String, Object> settings(Map<String, String> defaults, Map<String, String> fixed) {
        Map<String, Object> settings = new HashMap<>(defaults);
        settings.putAll(given);
        settings.putAll(fixed);
        return settings;
    }

    private <T> T open(Supplier<T> client) {
        try {
            return client.get();
        } catch (KafkaException | IllegalArgumentException e) {
            throw failures.of(e);
        }
    }

    private String brokers() {
        return Stream.of(address.hosts().split(","))
                .map(host -> WITH_PORT.matcher(host).matches() ? host : host + ":9092")
                .collect(joining(","));
    }

    /** A user and a password before the brokers stand for SASL, and over TLS unless an option says otherwise. */
    private void logIn() {
        String user = address.user();
        if (user == null) {
            return;
        }
        String module = option("sasl.mechanism").orElse("").startsWith("SCRAM")
                ? "scram.ScramLoginModule"
                : "plain.PlainLoginModule";
        given.put("security.protocol", "SASL_SSL");
        given.put("sasl.mechanism", "PLAIN");
        given.put(
                "sasl.jaas.config",
                "org.apache.kafka.common.security." + module + " required username=" + quoted(user) + " password="
                        + quoted(requireNonNullElse(address.password(), "")) + ";");
    }

    private static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }

    private String passing(String name) {
        if (OF_PRODUCER.containsKey(name)
                || OF_CONSUMER.containsKey(name)
                || RESERVED.matcher(name).matches()) {
            throw wrong("sets " + name + ", which Millrace has to set itself", "leave that option out");
        }
        // A login's handler or a source of keys may have settings of its own.
        if (!name.matches("(sasl|ssl|config\\.providers)\\..*")
                && !ProducerConfig.configNames().contains(name)
                && !ConsumerConfig.configNames().contains(name)
                && !AdminClientConfig.configNames().contains(name)) {
            // What follows a bare & in a secret reads as an option's name.
            throw wrong(
                    "has an option that neither Millrace nor Kafka's clients know"
                            + (failures.hasSecretOption() ? "" : ": " + name),
                    "mend its spelling, and write each & in a value as %26");
        }
        return name;
    }

    private ReplicationException wrong(String cause, String remedy) {
        return ReplicationException.stop(new Problem(null, "the address " + address + " " + cause, remedy));
    }
}
