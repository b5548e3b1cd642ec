package millrace.sandbox;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/** Kafka Connect's distributed workers, each in a JVM of its own. They listen on loopback only, and end with this JVM. */
public final class ConnectCluster implements AutoCloseable {
    private static final int TRIES = 300;

    private final Path folder = Scratch.folder();
    private final List<Worker> workers = new ArrayList<>();
    private final Map<String, String> settings = new HashMap<>();
    private final List<String> jvmOptions;

    /** One process. Its id is how a connector's status names it. */
    public record Worker(String id, Process process, Path log) {
        /** By SIGKILL. */
        public void kill() {
            process.destroyForcibly().onExit().join();
        }
    }

    /** It has no worker yet. {@code plugins} is a folder with a folder for each plugin. */
    public ConnectCluster(KafkaBroker broker, Path plugins) {
        this(broker, plugins, Map.of(), KafkaProgram.LIGHT);
    }

    public ConnectCluster(KafkaBroker broker, Path plugins, Map<String, String> more, List<String> jvmOptions) {
        this.jvmOptions = jvmOptions;
        String group = "connect-" + UUID.randomUUID();
        settings.putAll(Map.of(
                "bootstrap.servers", broker.servers(),
                "group.id", group,
                "plugin.path", plugins.toString(),
                "plugin.discovery", "service_load",
                "key.converter", "org.apache.kafka.connect.json.JsonConverter",
                "value.converter", "org.apache.kafka.connect.json.JsonConverter",
                "offset.flush.interval.ms", "1000",
                "scheduled.rebalance.max.delay.ms", "0",
                "offset.storage.partitions", "1",
                "status.storage.partitions", "1"));
        for (String store : List.of("config", "offset", "status")) {
            settings.put(store + ".storage.topic", group + "-" + store);
            settings.put(store + ".storage.replication.factor", "1");
        }
        // So that a worker's death is noticed soon.
        for (String client : List.of("", "consumer.")) {
            settings.put(client + "session.timeout.ms", "10000");
            settings.put(client + "heartbeat.interval.ms", "1000");
        }
        settings.putAll(more);
    }

    /** A folder of plugins that has Debezium's connectors for PostgreSQL and MariaDB, and its JDBC sink. */
    public static Path debezium() {
        try {
            Path plugins = Scratch.folder();
            Path plugin = Files.createDirectory(plugins.resolve("debezium"));
            for (String entry : KafkaProgram.classPath("debezium").split(File.pathSeparator)) {
                Path jar = Path.of(entry);
                // The sink's Hibernate finds the worker's Jackson modules, which fit only the worker's own Jackson.
                if (!jar.getFileName().toString().startsWith("jackson-")) {
                    Files.copy(jar, plugin.resolve(jar.getFileName()));
                }
            }
            return plugins;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns once it has joined the others. */
    public Worker addWorker() {
        String id = "127.0.0.1:" + Scratch.freePort();
        Map<String, String> own = new HashMap<>(settings);
        own.put("listeners", "http://" + id);
        Path log = folder.resolve("worker-" + workers.size() + ".log");
        List<String> command = KafkaProgram.command(
                jvmOptions,
                "org.apache.kafka.connect.cli.ConnectDistributed",
                KafkaProgram.settingsFile(folder.resolve("worker-" + workers.size() + ".properties"), own));
        Worker worker = new Worker(id, KafkaProgram.start(command, log, "Finished starting connectors and tasks"), log);
        workers.add(worker);
        return worker;
    }

    /** Creates a connector, or changes its settings. */
    public void configure(String connector, Map<String, String> config) {
        try {
            request("PUT", "/connectors/" + connector + "/config", JSON.std.asString(config));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As JSON: its state and its tasks', with their workers and their failures. */
    public String status(String connector) {
        return request("GET", "/connectors/" + connector + "/status", "");
    }

    /** Asks a living worker's REST interface, again and again while the cluster rebalances. A refusal is an {@link IllegalStateException}. */
    public String request(String method, String path, String body) {
        return request(
                workers.stream()
                        .filter(worker -> worker.process().isAlive())
                        .findFirst()
                        .orElseThrow(),
                method,
                path,
                body);
    }

    public String request(Worker worker, String method, String path, String body) {
        for (int tries = 1; ; tries++) {
            try {
                HttpURLConnection call = send(worker, method, path, body);
                int status = call.getResponseCode();
                try (var in = status < 400 ? call.getInputStream() : call.getErrorStream()) {
                    String answer = in == null ? "" : new String(in.readAllBytes(), StandardCharsets.UTF_8);
                    if (status < 400) {
                        return answer;
                    }
                    if (status == 400 || tries == TRIES) {
                        throw new IllegalStateException(answer);
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
        }
    }

    private static HttpURLConnection send(Worker worker, String method, String path, String body) throws IOException {

        HttpURLConnection call = (HttpURLConnection)
                URI.create("http://" + worker.id() + path).toURL().openConnection(Proxy.NO_PROXY);
        call.setRequestMethod(method);
        if (!body.isEmpty()) {
            call.setRequestProperty("Content-Type", "application/json");
            call.setDoOutput(true);
            call.getOutputStream().write(body.getBytes(StandardCharsets.UTF_8));
        }
        return call;
    }

    @Override
    public void close() {
        workers.forEach(Worker::kill);
        Scratch.delete(folder);
    }
}
