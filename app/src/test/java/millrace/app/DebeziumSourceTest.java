package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import millrace.api.connector.Address;
import millrace.app.Samples.Sample;
import millrace.sandbox.ConnectCluster;
import millrace.sandbox.KafkaBroker;
import millrace.testkit.Breadth;
import millrace.testkit.Engine;
import millrace.testkit.Eventually;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What real Debezium writes, in a real Connect worker, is applied to an equal copy. */
@Breadth.OnlyWithAll
class DebeziumSourceTest {
    /** The types that Debezium leaves out, cannot read, or does not write whole. */
    private static final Set<String> LOST =
            Set.of("varbit", "pair", "varchar(300) COMPRESSED", "blob COMPRESSED", "inet6", "inet4");

    /** For types of which it changes only some values, the ones that it keeps. docs/kafka.md lists the others. */
    private static final Map<String, List<String>> EDGES = Map.ofEntries(
            Map.entry("int[]", List.of("'{1,NULL}'", "'{}'")),
            Map.entry("timetz", List.of("'01:02:03.4+00'")),
            Map.entry("money", List.of("'-9223372036854.08'", "'1000.5'")),
            Map.entry("timestamp", List.of("'1600-02-29 23:59:59.999999'", "'9999-12-31 23:59:59.999999'")),
            Map.entry("timestamp(0)", List.of("'1969-12-31 23:59:59'", "'2025-03-09 02:30:00'")),
            Map.entry("timestamptz", List.of("'2025-10-26 00:30+00'", "'1900-01-01 01:02:03.000004-03:30'")),
            Map.entry("float", List.of("1.5", "-1.17549e-30")),
            Map.entry("year", List.of("1901", "2155")),
            Map.entry("varchar(20) CHARSET latin1", List.of("_latin1 X'80E9FF'")),
            Map.entry("varchar(20) CHARSET sjis", List.of("'日本ｱ'")),
            Map.entry("enum('lo', 'it''s, ok', '2', 'é')", List.of("'lo'", "'é'")),
            Map.entry("uuid", List.of("'123e4567-e89b-12d3-a456-426614174001'")));

    private static ConnectCluster connect;
    private static ConnectCluster.Worker worker;

    private final String prefix = "d" + UUID.randomUUID().toString().substring(0, 8);

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        connect = new ConnectCluster(KafkaBroker.shared(), ConnectCluster.debezium());
        worker = connect.addWorker();
    }

    @AfterAll
    static void stop() {
        connect.close();
    }

    @AfterEach
    void stopCapturing() {
        connect.request("DELETE", "/connectors/" + prefix, "");
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, POSTGRESQL", "MARIADB, MARIADB"})
    void everyValueArrivesExactly(Engine from, Engine to) throws SQLException, IOException {
        List<Sample> samples = Samples.of(from).stream()
                .filter(sample -> !LOST.contains(sample.type()))
                .map(DebeziumSourceTest::carried)
                .toList();
        try (TestDatabase source = from.source();
                TestDatabase target = to.target()) {
            TypeMatrixTest.create(source, target, samples);
            capture(
                    source,
                    target,
                    Map.of(
                            "interval.handling.mode", "string",
                            "bigint.unsigned.handling.mode", "precise",
                            "enable.time.adjuster", "false",
                            "column.propagate.source.type", ".*"));
            TypeMatrixTest.assertEqual(source, target, "loaded", samples);
            TypeMatrixTest.change(source, samples);
            catchUp(source, target);

            for (String table : TypeMatrixTest.TABLES) {
                TypeMatrixTest.assertEqual(source, target, table, samples);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"1, adaptive, precise", "3, connect, string", "1, isostring, precise", "1, microseconds, precise"})
    void everyKindOfChangeArrives(String partitions, String times, String decimals) throws IOException {
        try (TestDatabase source = Engine.POSTGRESQL.source();
                TestDatabase target = Engine.POSTGRESQL.target()) {
            source.sql("""
                    CREATE TABLE t (id int PRIMARY KEY, n numeric(8,2) NOT NULL, at timestamp(3), day date, clock time(3),
                        words text, bytes bytea, doc jsonb, ints int[], longs bigint[], texts text[], ids uuid[], days date[],
                        floats float8[] DEFAULT '{1e22,1e15,1e14,0.0001,1.5e-5,-0,NaN}', stamps timestamptz[] DEFAULT '{"2020-01-01 10:00:00.5+00"}');
                    DO $$ DECLARE c text; BEGIN FOREACH c IN ARRAY '{words,bytes,doc,ints,longs,texts,ids,days}'::text[] LOOP
                        EXECUTE format('ALTER TABLE t ALTER %I SET STORAGE EXTERNAL', c); END LOOP; END $$;
                    CREATE TABLE emptied (id int PRIMARY KEY);
                    INSERT INTO emptied SELECT generate_series(1, 20);
                    INSERT INTO t SELECT id, 1.5, '1969-12-31 23:59:59.999', '2024-02-29', '23:59:59.5', repeat('w', 9000),
                        repeat('b', 9000)::bytea, to_jsonb(repeat('j', 9000)), array_fill(1, '{3000}'), array_fill(2::bigint, '{3000}'),
                        array_fill('t'::text, '{3000}'), array_fill(md5('u')::uuid, '{900}'), array_fill(date '2020-01-01', '{3000}')
                    FROM generate_series(1, 9) id""");
            capture(
                    source,
                    target,
                    Map.of(
                            "topic.creation.default.partitions", partitions,
                            "topic.creation.default.replication.factor", "1",
                            "time.precision.mode", times,
                            "decimal.handling.mode", decimals));
            source.sql("""
                    UPDATE t SET n = 2 WHERE id < 4; UPDATE t SET id = id + 10 WHERE id BETWEEN 3 AND 6; DELETE FROM t WHERE id = 7;
                    UPDATE t SET at = 'infinity' WHERE id = 8; UPDATE t SET at = '-infinity' WHERE id = 9;
                    BEGIN; TRUNCATE emptied; INSERT INTO emptied SELECT generate_series(15, 30); COMMIT;
                    ALTER TABLE t ADD added int NOT NULL DEFAULT 7; UPDATE t SET added = 8 WHERE id = 1""");
            catchUp(source, target);

            String rows =
                    "SELECT id, n::text, at, day, clock, added, md5(concat(words, bytes, doc, ints, longs, texts, ids, "
                            // In the other modes, Debezium writes NULL for an array of dates that was not sent.
                            + (times.equals("adaptive") ? "days" : "0") + ", floats, stamps)) FROM t ORDER BY id";
            assertThat(target.sql(rows)).isEqualTo(source.sql(rows));
            target.assertEqualTo(source, List.of("emptied"));
        }
    }

    /** The connector's offsets are set back, as a crash leaves them. */
    @ParameterizedTest
    @CsvSource({"POSTGRESQL", "MARIADB"})
    void aTableWithNoKeyTakesNoRepeat(Engine from) throws IOException, InterruptedException {
        try (TestDatabase source = from.source();
                TestDatabase target = Engine.POSTGRESQL.target()) {
            source.sql("CREATE TABLE log (n int); INSERT INTO log VALUES (1), (1), (2)");
            if (from == Engine.POSTGRESQL) {
                source.sql("ALTER TABLE log REPLICA IDENTITY FULL");
            }
            capture(source, target, Map.of("lsn.flush.mode", "manual"));
            String path = "/connectors/" + prefix;
            String offsets = stopConnector();
            connect.request("PUT", path + "/resume", "");
            source.sql(
                    from == Engine.POSTGRESQL
                            ? "COPY log FROM PROGRAM 'yes 3 | head -500'"
                            : "INSERT INTO log VALUES (3), (3)");
            source.sql("DELETE FROM log WHERE n = 2");
            source.sql("INSERT INTO log VALUES (4), (4)");
            catchUp(source, target);
            String rows = "SELECT n FROM log ORDER BY n";
            assertThat(target.sql(rows)).isEqualTo(source.sql(rows));

            stopConnector();
            setOffsets(offsets);
            connect.request("PUT", path + "/resume", "");
            String[] run = {"run", "r.yaml", "--once"};
            Eventually.holds(() ->
                    assertThat(Runs.IN_PROCESS.awaitExit(folder, run, 0, 1)).contains("repeat="));
            String option = Runs.IN_PROCESS.awaitExit(folder, run, 1).replaceAll("(?s).*(repeat=\\S+).*", "?$1");
            describe(option, target);
            source.sql("INSERT INTO log VALUES (4); UPDATE zz SET id = 2");
            await(target, "2");
            assertThat(target.sql(rows)).isEqualTo(source.sql(rows));
        }
    }

    /** Returns its offsets. */
    private String stopConnector() {
        connect.request("PUT", "/connectors/" + prefix + "/stop", "");
        Eventually.holds(() -> assertThat(connect.status(prefix)).contains("STOPPED", "\"tasks\":[]"));
        return connect.request("GET", "/connectors/" + prefix + "/offsets", "");
    }

    /** The cluster's own client cannot send a PATCH. */
    private void setOffsets(String offsets) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("http://" + worker.id() + "/connectors/" + prefix + "/offsets"))
                .header("Content-Type", "application/json")
                .method("PATCH", HttpRequest.BodyPublishers.ofString(offsets))
                .build();
        HttpResponse<String> response = HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    }

    private void describe(String options, TestDatabase target) throws IOException {
        Files.writeString(
                folder.resolve("r.yaml"),
                "source: " + KafkaBroker.shared().address(prefix) + options + "\ntarget: " + target.address() + "\n");
    }

    private static Sample carried(Sample sample) {
        List<String> edges = EDGES.get(sample.type());
        return edges == null ? sample : sample.only(edges);
    }

    /** Returns once the snapshot is applied. */
    private void capture(TestDatabase source, TestDatabase target, Map<String, String> more) throws IOException {
        describe("", target);
        source.sql("CREATE TABLE zz (id int PRIMARY KEY); INSERT INTO zz VALUES (0)");
        Address address = Address.parse(source.address());
        Map<String, String> config = new HashMap<>(Map.of(
                "topic.prefix", prefix,
                "database.hostname", "127.0.0.1",
                "database.port", address.hosts().split(":")[1],
                "database.user", address.user(),
                "database.password", Objects.toString(address.password(), ""),
                "skipped.operations", "none",
                "provide.transaction.metadata", "true",
                "heartbeat.interval.ms", "1000",
                "topic.creation.default.partitions", "1",
                "topic.creation.default.replication.factor", "1"));
        config.putAll(
                source.engine() == Engine.POSTGRESQL
                        ? Map.of(
                                "connector.class",
                                "io.debezium.connector.postgresql.PostgresConnector",
                                "plugin.name",
                                "pgoutput",
                                "slot.name",
                                prefix,
                                "database.dbname",
                                source.name())
                        : Map.of(
                                "connector.class",
                                "io.debezium.connector.mariadb.MariaDbConnector",
                                "database.server.id",
                                "4711",
                                "database.include.list",
                                source.name(),
                                "schema.history.internal.kafka.bootstrap.servers",
                                KafkaBroker.shared().servers(),
                                "schema.history.internal.kafka.topic",
                                prefix + ".history"));
        config.putAll(more);
        connect.configure(prefix, config);
        await(target, "0");
    }

    private void catchUp(TestDatabase source, TestDatabase target) {
        source.sql("UPDATE zz SET id = 1");
        await(target, "1");
    }

    /** Other topics may be a moment behind the last one. */
    private void await(TestDatabase target, String mark) {
        Eventually.holds(() -> {
            String status = connect.status(prefix);
            if (status.contains("FAILED")) {
                throw new UnsupportedOperationException(status);
            }
            once();
            assertThat(target.sql("SELECT id FROM zz")).containsExactly(mark);
        });
        once();
    }

    private void once() {
        String output = Runs.IN_PROCESS.awaitExit(folder, new String[] {"run", "r.yaml", "--once"}, 0, 1);
        if (output.contains("error:") && !output.contains("has no topic")) {
            throw new UnsupportedOperationException(output);
        }
    }
}
