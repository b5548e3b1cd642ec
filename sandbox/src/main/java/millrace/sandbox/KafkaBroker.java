package millrace.sandbox;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A Kafka broker that is its own KRaft controller, in a temporary folder. It listens on loopback only, and ends with the JVM. */
public final class KafkaBroker implements AutoCloseable {
    private static @Nullable KafkaBroker shared;

    private final Path folder = Scratch.folder();
    private final Path log = folder.resolve("server.log");
    private final String servers = "127.0.0.1:" + Scratch.freePort();
    private final String secureServers = "127.0.0.1:" + Scratch.freePort();
    private final List<String> command;
    private final Quorum quorum;
    private final Map<String, String> settings;
    private @Nullable Process process;

    /** What a cluster's brokers share. The first is its one controller. */
    private record Quorum(String clusterId, String controller, AtomicInteger nodes) {
        Quorum() {
            this(
                    UUID.randomUUID().toString().replace("-", "").substring(0, 22),
                    "127.0.0.1:" + Scratch.freePort(),
                    new AtomicInteger());
        }
    }

    private KafkaBroker(Quorum quorum, Map<String, String> settings, List<String> jvmOptions) {
        this.quorum = quorum;
        this.settings = settings;
        String file = KafkaProgram.settingsFile(
                folder.resolve("server.properties"), withDefaults(quorum.nodes().incrementAndGet()));
        Programs.run(
                KafkaProgram.command(
                        KafkaProgram.LIGHT, "kafka.tools.StorageTool", "format", "-t", quorum.clusterId(), "-c", file),
                folder,
                log);
        command = KafkaProgram.command(jvmOptions, "kafka.Kafka", file);
    }

    /** The one that a JVM's tests share, each with a topic prefix of its own. */
    public static synchronized KafkaBroker shared() {
        if (shared == null) {
            shared = start(Map.of());
        }
        return shared;
    }

    /** With {@code sasl.enabled.mechanisms} among the settings, it takes SASL over TLS too, at {@link #secureServers}. */
    public static KafkaBroker start(Map<String, String> settings) {
        return start(settings, KafkaProgram.LIGHT);
    }

    public static KafkaBroker start(Map<String, String> settings, List<String> jvmOptions) {
        KafkaBroker broker = new KafkaBroker(new Quorum(), settings, jvmOptions);
        broker.start();
        return broker;
    }

    /** Starts one more broker of its cluster, with the same settings. */
    public KafkaBroker another() {
        KafkaBroker broker = new KafkaBroker(quorum, settings, KafkaProgram.LIGHT);
        broker.start();
        return broker;
    }

    /** Starts it again after {@link #crash}. */
    public synchronized void start() {
        process = KafkaProgram.start(command, log, "Kafka Server started");
    }

    /** Kills it, with no chance to write anything out. */
    public synchronized void crash() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    /** The value of a client's {@code bootstrap.servers}. */
    public String servers() {
        return servers;
    }

    public String secureServers() {
        return secureServers;
    }

    public String address(String topicPrefix) {
        return "kafka://" + servers + "/" + topicPrefix;
    }

    @Override
    public void close() {
        crash();
        Scratch.delete(folder);
    }

    private Map<String, String> withDefaults(int node) {
        String listeners = "PLAINTEXT://" + servers
                + (settings.containsKey("sasl.enabled.mechanisms") ? ",SASL_SSL://" + secureServers : "");
        Map<String, String> all = new HashMap<>(Map.of(
                "process.roles",
                node == 1 ? "broker,controller" : "broker",
                "node.id",
                String.valueOf(node),
                "controller.quorum.voters",
                "1@" + quorum.controller(),
                "controller.listener.names",
                "CONTROLLER",
                "listeners",
                listeners + (node == 1 ? ",CONTROLLER://" + quorum.controller() : ""),
                "advertised.listeners",
                listeners,
                "listener.security.protocol.map",
                "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
                "log.dirs",
                folder.resolve("data").toString(),
                "log.cleaner.dedupe.buffer.size",
                String.valueOf(8 << 20),
                "group.initial.rebalance.delay.ms",
                "0"));
        all.put("log.cleaner.backoff.ms", "500");
        for (String single : List.of(
                "offsets.topic.replication.factor",
                "offsets.topic.num.partitions",
                "transaction.state.log.replication.factor",
                "transaction.state.log.min.isr",
                "transaction.state.log.num.partitions")) {
            all.put(single, "1");
        }
        all.putAll(settings);
        return all;
    }
}
