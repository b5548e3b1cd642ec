package millrace.connect.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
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
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged sink, in real workers. */
class SinkIT {
    private static final String BYTES = "org.apache.kafka.connect.converters.ByteArrayConverter";

    private static final String WITH_DEFAULT = ",{'field':'a','type':'int32','optional':true,'default':5}";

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
            careless.putAll(sink);
            careless.put("errors.tolerance", "all");
            assertThatThrownBy(() -> connect.configure("bank", careless))
                    .hasMessageContaining("take out errors.tolerance");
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

    @Test
    @Breadth.OnlyWithAll
    void aDroppedColumnGetsNullAndFailsTheTaskIfItComesBack() throws Exception {
        KafkaBroker broker = KafkaBroker.shared();
        try (TestDatabase target = Engine.POSTGRESQL.target();
                ConnectCluster connect = new ConnectCluster(broker, Plugin.unpackInto(folder))) {
            String prefix = target.name();
            String later = ",{'field':'b','type':'int32','optional':true}";
            UUID run = UUID.randomUUID();
            insert(prefix, run, 101, 1, "", "'n':1");
            insert(prefix, run, 102, 2, WITH_DEFAULT, "'n':2,'a':6");
            insert(prefix, run, 103, 3, "", "'n':3");
            insert(prefix, run, 104, 4, later, "'n':4,'b':7");
            insert(prefix, run, 105, 5, later + WITH_DEFAULT, "'n':5,'b':8,'a':9");
            Map<String, String> sink = new HashMap<>(sink(prefix, target));
            connect.addWorker();
            connect.configure(prefix, sink);

            String remedy = "accept=" + prefix + ".public.log:0:4";
            Eventually.holds(
                    () -> assertThat(connect.status(prefix)).contains("FAILED", "the dropped column a again", remedy));
            assertThat(target.sql("SELECT n, a, b FROM log ORDER BY n"))
                    .containsExactly("1|5|NULL", "2|6|NULL", "3|NULL|NULL", "4|NULL|7");

            sink.put("source", broker.address(prefix) + "?" + remedy);
            connect.configure(prefix, sink);
            Eventually.gives(target, "SELECT a, b FROM log WHERE n = 5", "9|8");
        }
    }

    @Test
    @Breadth.OnlyWithAll
    void recordsThatAreRepeatedAcrossANewColumnDropNothing() throws Exception {
        try (TestDatabase target = Engine.POSTGRESQL.target();
                ConnectCluster connect = new ConnectCluster(KafkaBroker.shared(), Plugin.unpackInto(folder))) {
            String prefix = target.name();
            for (UUID run : List.of(UUID.randomUUID(), UUID.randomUUID())) {
                insert(prefix, run, 101, 1, "", "'n':1");
                insert(prefix, run, 102, 2, WITH_DEFAULT, "'n':2,'a':6");
            }
            insert(prefix, UUID.randomUUID(), 103, 3, WITH_DEFAULT, "'n':3,'a':7");
            connect.addWorker();
            connect.configure(prefix, sink(prefix, target));

            Eventually.holds(() -> assertThat(target.tables()).contains("log"));
            Eventually.gives(target, "SELECT * FROM log ORDER BY n", "1|5", "2|6", "3|7");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"org.apache.kafka.connect.storage.SimpleHeaderConverter", BYTES})
    @Breadth.OnlyWithAll
    void anInsertThatARestartedProducerRepeatsFailsTheTask(String headerConverter) throws Exception {
        try (TestDatabase target = Engine.POSTGRESQL.target();
                ConnectCluster connect = new ConnectCluster(KafkaBroker.shared(), Plugin.unpackInto(folder))) {
            String prefix = target.name();
            UUID first = UUID.randomUUID();
            for (UUID run : List.of(first, first, UUID.randomUUID())) {
                insert(prefix, run, 100, null, "", "'n':1");
            }
            Map<String, String> sink = new HashMap<>(sink(prefix, target));
            sink.put("header.converter", headerConverter);
            connect.addWorker();
            connect.configure(prefix, sink);

            Eventually.holds(() ->
                    assertThat(connect.status(prefix)).contains("FAILED", "repeat=" + prefix + ".public.log:0:2"));
            assertThat(target.sql("SELECT n FROM log")).containsExactly("1", "1");
        }
    }

    /** Sends what Debezium would for a table whose first column is {@code n}, and is its key unless that is null. */
    private static void insert(String prefix, UUID run, long lsn, Integer key, String moreFields, String values)
            throws Exception {
        String row = "'type':'struct','optional':true,'fields':[{'field':'n','type':'int32'}" + moreFields + "]";
        String envelope = """
                {'schema':{'type':'struct','fields':[{%s,'field':'before'},{%s,'field':'after'},{'type':'string','field':'op'},
                  {'type':'struct','name':'io.debezium.connector.postgresql.Source','field':'source'}]},
                 'payload':{'after':{%s},'op':'c',
                  'source':{'db':'shop','schema':'public','table':'log','ts_ms':1,'txId':7,'sequence':'[\\'90\\',\\'%d\\']','lsn':%d}}}""".formatted(row, row, values, lsn, lsn);
        ProducerRecord<String, String> record = new ProducerRecord<>(
                prefix + ".public.log",
                key == null
                        ? null
                        : ("{'schema':{'type':'struct','fields':[{'field':'n','type':'int32'}]},'payload':{'n':" + key
                                        + "}}")
                                .replace('\'', '"'),
                envelope.replace('\'', '"'));
        record.headers().add("__debezium.context.runId", run.toString().getBytes(UTF_8));
        try (Producer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", KafkaBroker.shared().servers()),
                new StringSerializer(),
                new StringSerializer())) {
            producer.send(record).get();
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
