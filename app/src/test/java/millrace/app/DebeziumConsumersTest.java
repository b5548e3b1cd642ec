package millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import millrace.api.connector.Address;
import millrace.sandbox.ConnectCluster;
import millrace.sandbox.KafkaBroker;
import millrace.testkit.Breadth;
import millrace.testkit.Engine;
import millrace.testkit.Eventually;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Millrace's topics beside real Debezium's, and under its JDBC sink. */
@Breadth.OnlyWithAll
class DebeziumConsumersTest {
    private static final String TABLE = """
            CREATE TABLE t (id int, part text, flag bool, small smallint, big bigint, price numeric(12, 2), any_number numeric,
              single real, twice float8, name varchar(20), padded char(5), body bytea, uid uuid, doc jsonb, day date,
              clock time, short_clock time(3), moment timestamp, short_moment timestamp(2), zoned timestamptz, whole timestamptz(0),
              numbers int[], words text[], host inet, PRIMARY KEY (part, id));
            """;
    private static final String ROW = """
            INSERT INTO t VALUES (%d, 'é"\\', true, -32768, 9223372036854775807, -1234567890.12, 1e-30, 0.1, 1e300, '😀', 'ab',
              '\\x00ff', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"a": [1.10]}', '1969-12-31', '23:59:59.999999', '01:02:03.004',
              '1901-02-03 04:05:06.000007', '2024-02-29 12:00:00.25', '2025-10-26 02:30:00.25+02', '2025-01-01 00:00+00',
              '{1,NULL,-3}', '{"a,b","NULL",NULL,"q\\"\\\\",""}', '10.0.0.1');
            """;
    private static final String CHANGES = ROW.formatted(2) + ROW.formatted(3) + """
            INSERT INTO t (id, part) VALUES (4, ''); INSERT INTO t (id, part, moment, zoned) VALUES (5, '', 'infinity', '-infinity');
            UPDATE t SET small = 1 WHERE id = 2; UPDATE t SET id = 6 WHERE id = 2; DELETE FROM t WHERE id IN (3, 5);
            """;

    private static ConnectCluster connect;

    @TempDir
    Path folder;

    @BeforeAll
    static void startWorker() {
        connect = new ConnectCluster(KafkaBroker.shared(), ConnectCluster.debezium());
        connect.addWorker();
    }

    @AfterAll
    static void stopWorker() {
        connect.close();
    }

    @Test
    void theRecordsAreDebeziums() {
        try (Published out = new Published(folder, Engine.POSTGRESQL)) {
            out.source.sql(TABLE + "ALTER TABLE t REPLICA IDENTITY FULL;" + ROW.formatted(1));
            out.once();
            Address at = Address.parse(out.source.address());
            connect.configure(
                    "theirs",
                    Map.of(
                            "connector.class",
                            "io.debezium.connector.postgresql.PostgresConnector",
                            "plugin.name",
                            "pgoutput",
                            "topic.prefix",
                            "theirs",
                            "database.hostname",
                            "127.0.0.1",
                            "database.port",
                            at.hosts().split(":")[1],
                            "database.user",
                            at.user(),
                            "database.password",
                            at.password(),
                            "database.dbname",
                            at.path()));
            Eventually.holds(() -> assertThat(out.eventsOf("theirs.public.t")).hasSize(1));
            out.source.sql(CHANGES);
            out.once();
            List<Published.Event> ours = out.events("t");
            Eventually.holds(() -> assertThat(out.eventsOf("theirs.public.t")).hasSameSizeAs(ours));
            List<Published.Event> theirs = out.eventsOf("theirs.public.t");
            connect.request("DELETE", "/connectors/theirs", "");

            assertThat(ours.stream().map(event -> brief(event, out.prefix)))
                    .containsExactlyElementsOf(
                            theirs.stream().map(event -> brief(event, "theirs")).toList());
            assertThat(fields(ours.get(0), out.prefix)).containsExactlyElementsOf(fields(theirs.get(0), "theirs"));
            for (String same : List.of("connector", "db", "schema", "table", "snapshot", "txId", "ts_us")) {
                assertThat(ours.get(1).part("source").get(same))
                        .isEqualTo(theirs.get(1).part("source").get(same));
            }
        }
    }

    @Test
    void debeziumsSinkMakesAnEqualCopy() {
        try (Published out = new Published(folder, Engine.POSTGRESQL);
                TestDatabase target = Engine.POSTGRESQL.target()) {
            out.source.sql(TABLE + ROW.formatted(7));
            target.sql(TABLE);
            out.once();
            out.source.sql("TRUNCATE t;" + ROW.formatted(1) + CHANGES);
            out.once();

            Address at = Address.parse(target.address());
            connect.configure(
                    "sink",
                    Map.ofEntries(
                            entry("connector.class", "io.debezium.connector.jdbc.JdbcSinkConnector"),
                            entry("topics", out.prefix + ".public.t"),
                            entry("consumer.override.isolation.level", "read_committed"),
                            // By default it fails at the header of a changed key of mixed types, which is as Debezium
                            // writes it.
                            entry("header.converter", "org.apache.kafka.connect.storage.StringConverter"),
                            entry(
                                    "connection.url",
                                    "jdbc:postgresql://" + at.hosts() + "/" + at.path() + "?stringtype=unspecified"),
                            entry("connection.username", at.user()),
                            entry("connection.password", at.password()),
                            entry("collection.name.format", "${source.table}"),
                            entry("insert.mode", "upsert"),
                            entry("primary.key.mode", "record_key"),
                            entry("delete.enabled", "true"),
                            entry("truncate.enabled", "true")));
            String rows = "SELECT * FROM t ORDER BY id";
            Eventually.holds(() -> {
                if (!connect.status("sink").contains("FAILED")) {
                    assertThat(target.sql(rows)).isEqualTo(out.source.sql(rows));
                }
            });
            assertThat(connect.status("sink")).doesNotContain("FAILED");
            connect.request("DELETE", "/connectors/sink", "");
        }
    }

    /** Its key byte for byte, its rows, and the headers that tell of a key's change. */
    private static String brief(Published.Event event, String prefix) {
        return new String(event.record().key(), UTF_8).replace(prefix, "")
                + event
                + Stream.of(event.record().headers().toArray())
                        .filter(header -> header.key().endsWith("key"))
                        .map(header -> header.key() + new String(header.value(), UTF_8))
                        .toList();
    }

    /** The envelope's, without those of the source and without Millrace's own parameters. */
    private static List<String> fields(Published.Event event, String prefix) {
        return ((List<?>) ((Map<?, ?>) event.value().get("schema")).get("fields"))
                .stream()
                        .map(field -> field.toString()
                                .replace(prefix, "")
                                .replaceAll("(, )?millrace\\.type=[^}]*", "")
                                .replace(", parameters={}", ""))
                        .filter(field -> !field.endsWith("field=source}"))
                        .toList();
    }
}
