package millrace.connect.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import millrace.app.embed.Millrace;
import millrace.app.embed.Running;
import millrace.connect.Plugin;
import millrace.sandbox.ConnectCluster;
import millrace.sandbox.ConnectCluster.Worker;
import millrace.sandbox.KafkaBroker;
import millrace.testkit.Breadth;
import millrace.testkit.Engine;
import millrace.testkit.Eventually;
import millrace.testkit.Signals;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged sink, in real workers. */
class SinkIT {
    private static final String BYTES = "org.apache.kafka.connect.converters.ByteArrayConverter";

    @TempDir
    Path folder;

    @Test
    void thePackageHasNoneOfTheWorkersJars() throws IOException {
        try (Stream<Path> files = Files.walk(Plugin.unpackInto(folder))) {
            assertThat(files.map(file -> file.getFileName().toString()))
                    .anyMatch(name -> name.startsWith("millrace-connect") && name.endsWith(".jar"))
                    .anyMatch(name -> name.startsWith("postgresql-"))
                    .anyMatch(name -> name.startsWith("mariadb-"))
                    .noneMatch(name -> name.matches("(kafka-|connect-|slf4j-|duckdb|millrace-sandbox).*"));
        }
    }

    @Test
    @Breadth.OnlyWithAll
    void nothingIsLostOrRepeatedAsWorkersDieFreezeAndJoin() throws Exception {
        KafkaBroker broker = KafkaBroker.shared();
        try (TestDatabase source = Engine.POSTGRESQL.source();
                TestDatabase target =
                        Engine.named(System.getProperty("target", "postgresql")).target();
                ConnectCluster connect = new ConnectCluster(broker, Plugin.unpackInto(folder))) {
            source.sql("""
                    CREATE TABLE accounts (id int PRIMARY KEY, balance int); INSERT INTO accounts SELECT generate_series(0, 99), 0;
                    CREATE TABLE entries (n int); ALTER TABLE entries REPLICA IDENTITY FULL; INSERT INTO entries VALUES (0)""");
            Millrace capture = Millrace.between(source.address(), broker.address("bank") + "?partitions=4");
            capture.runOnce();
            Worker first = connect.addWorker();
            Worker second = connect.addWorker();
            Map<String, String> sink = sink("bank", target);
            Map<String, String> careless = new HashMap<>(sink);
            careless.remove("consumer.override.isolation.level");
            assertThatThrownBy(() -> connect.configure("bank", careless)).hasMessageContaining("to read_committed");
            connect.configure("bank", sink);

            AtomicBoolean writing = new AtomicBoolean(true);
            try (Running running = capture.start()) {
                CompletableFuture<Void> load = CompletableFuture.runAsync(() -> write(source, writing));
                awaitAll(source, target, connect);
                Eventually.holds(() -> assertThat(tasks(connect, first)).contains(first.id(), second.id()));
                source.sql("ALTER TABLE accounts ADD grade int NOT NULL DEFAULT 7");

                first.kill();
                awaitAll(source, target, connect);
                Worker third = connect.addWorker();
                awaitAll(source, target, connect);

                Signals.freeze(second.process());
                Eventually.holds(() -> assertThat(tasks(connect, third)).doesNotContain(second.id()));
                Signals.thaw(second.process());
                awaitAll(source, target, connect);

                second.kill();
                awaitAll(source, target, connect);
                writing.set(false);
                load.join();
                assertThat(running.isAlive()).isTrue();
                for (String rows : List.of(
                        "SELECT * FROM accounts ORDER BY id",
                        "SELECT n, count(*) FROM entries GROUP BY n ORDER BY n")) {
                    Eventually.holds(() -> assertThat(target.sql(rows)).isEqualTo(source.sql(rows)));
                }
            } finally {
                writing.set(false);
            }
            // An insert or a delete that came twice would have been compensated.
            String counts = target.engine().isMysql() ? "millrace_counts" : "millrace.counts";
            assertThat(target.sql("SELECT sum(inserts) FROM " + counts + " WHERE source_table = 'entries'"))
                    .isEqualTo(source.sql("SELECT count(*) FROM entries"));
            assertThat(connect.status("bank")).doesNotContain("FAILED");
        }
    }

    @Test
    @Breadth.OnlyWithAll
    void aColumnThatTheSinkCannotAddIsAddedByHand() throws Exception {
        KafkaBroker broker = KafkaBroker.shared();
        try (TestDatabase source = Engine.POSTGRESQL.source();
                TestDatabase target = Engine.POSTGRESQL.target();
                ConnectCluster connect = new ConnectCluster(broker, Plugin.unpackInto(folder))) {
            String addColumn = "ALTER TABLE rates ADD rate float8 NOT NULL DEFAULT 1.5";
            source.sql("CREATE TABLE rates (id int PRIMARY KEY); INSERT INTO rates VALUES (1)");
            Millrace capture = Millrace.between(source.address(), broker.address("shop"));
            capture.runOnce();
            source.sql(addColumn + "; INSERT INTO rates VALUES (2, 3)");
            capture.runOnce();
            connect.addWorker();
            connect.configure("shop", sink("shop", target));
            Eventually.holds(() -> assertThat(connect.status("shop")).contains("FAILED", "alter the copy in that way"));

            target.sql(addColumn);
            connect.request("POST", "/connectors/shop/restart?includeTasks=true&onlyFailed=true", "");
            Eventually.gives(target, "SELECT * FROM rates ORDER BY id", "1|1.5", "2|3");
        }
    }

    private static Map<String, String> sink(String prefix, TestDatabase target) {
        return Map.of(
                "connector.class",
                "millrace.connect.sink.MillraceSinkConnector",
                "tasks.max",
                "4",
                "topics.regex",
                prefix + "\\..*",
                "source",
                KafkaBroker.shared().address(prefix),
                "target",
                target.address(),
                "key.converter",
                BYTES,
                "value.converter",
                BYTES,
                "consumer.override.isolation.level",
                "read_committed");
    }

    private static void write(TestDatabase source, AtomicBoolean writing) {
        try (TestDatabase.Script session = source.session()) {
            for (int turn = 1; writing.get(); turn++) {
                session.run("UPDATE accounts SET balance = balance + 1 WHERE id % 10 = " + turn % 10
                        + "; INSERT INTO entries SELECT " + turn
                        + " FROM generate_series(1, 10); SELECT pg_sleep(0.02)");
            }
        }
    }

    /** Returns once every partition has come as far as the source is now. */
    private static void awaitAll(TestDatabase source, TestDatabase target, ConnectCluster connect) {
        for (String progress : List.of("SELECT max(n) FROM entries", "SELECT min(balance) FROM accounts")) {
            int now = Integer.parseInt(source.sql(progress).get(0));
            Eventually.holds(() -> assertThat(target.sql(progress).get(0))
                    .as(() -> connect.status("bank"))
                    .matches(reached -> !reached.equals("NULL") && Integer.parseInt(reached) > now));
        }
    }

    private static String tasks(ConnectCluster connect, Worker asked) {
        return connect.request(asked, "GET", "/connectors/bank/status", "").split("\"tasks\"")[1];
    }
}
