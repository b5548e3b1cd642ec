package millrace.connect.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.app.embed.Millrace;
import millrace.connect.Plugin;
import millrace.sandbox.ConnectCluster;
import millrace.sandbox.ConnectCluster.Worker;
import millrace.sandbox.KafkaBroker;
import millrace.testkit.Breadth;
import millrace.testkit.Engine;
import millrace.testkit.Eventually;
import millrace.testkit.TestDatabase;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged source connector, in real workers. */
@Breadth.OnlyWithAll
class SourceIT {
    private static final String BYTES = "org.apache.kafka.connect.converters.ByteArrayConverter";

    @TempDir
    Path folder;

    /** The entries have no key, so a record that came twice would be a row too many. */
    @Test
    void nothingIsLostOrRepeatedAsAWorkerDiesAndItsTaskFails() throws Exception {
        KafkaBroker broker = KafkaBroker.shared();
        try (TestDatabase source = Engine.POSTGRESQL.source();
                TestDatabase target = Engine.POSTGRESQL.target();
                ConnectCluster connect = cluster(broker)) {
            source.sql("""
                    CREATE TABLE entries (n int, price numeric(5, 2)); ALTER TABLE entries REPLICA IDENTITY FULL;
                    INSERT INTO entries SELECT generate_series(1, 1000);
                    CREATE TABLE accounts (id int PRIMARY KEY); INSERT INTO accounts VALUES (1); CREATE TABLE unwanted (id int)""");
            Map<String, String> settings = settings(source, "shop");
            settings.put("settings", "tables: [entries, accounts]");
            settings.remove("transaction.boundary");
            Worker first = connect.addWorker();
            assertThatThrownBy(() -> connect.configure("shop", settings))
                    .hasMessageContaining("set transaction.boundary to connector");
            settings.put("transaction.boundary", "connector");
            connect.configure("shop", settings);
            Eventually.holds(() -> assertThat(offsets(connect, "shop")).contains("FOLLOWING"));

            // As bytes, these records would not fit into the worker.
            source.sql("INSERT INTO entries SELECT generate_series(1, 200000)");
            for (int transaction = 0; transaction < 100; transaction++) {
                source.sql("INSERT INTO entries SELECT generate_series(1, 10); UPDATE accounts SET id = id + 1");
            }
            first.kill();
            connect.addWorker();
            source.sql("INSERT INTO entries VALUES (1, 1), (2, 'NaN')");
            Eventually.holds(() -> assertThat(connect.status("shop")).contains("price holds NaN"));
            settings.put("settings", "{tables: [entries, accounts], unfit-values: set-null}");
            connect.configure("shop", settings);
            source.sql("DELETE FROM entries WHERE price = 1");
            Eventually.holds(() -> assertThat(offsets(connect, "shop")).contains("\\\"deletes\\\":\\\"1\\\""));

            Millrace.between(broker.address("shop"), target.address()).runOnce();
            assertThat(target.tables()).hasSize(2);
            for (String rows : List.of("SELECT count(*), sum(n) FROM entries", "SELECT * FROM accounts")) {
                assertThat(target.sql(rows)).isEqualTo(source.sql(rows));
            }
        }
    }

    @Test
    void aTopicThatIsDeletedGetsAllItsRowsAgain() throws Exception {
        KafkaBroker broker = KafkaBroker.shared();
        try (TestDatabase source = Engine.POSTGRESQL.source();
                Admin admin = Admin.create(Map.of("bootstrap.servers", broker.servers()));
                ConnectCluster connect = cluster(broker)) {
            source.sql(
                    "CREATE TABLE t (n int); ALTER TABLE t REPLICA IDENTITY FULL; INSERT INTO t SELECT generate_series(1, 100)");
            connect.addWorker();
            connect.configure("lost", settings(source, "lost"));
            Eventually.holds(() -> assertThat(offsets(connect, "lost")).contains("FOLLOWING"));

            for (boolean stopped : List.of(false, true)) {
                if (stopped) {
                    connect.request("PUT", "/connectors/lost/stop", "");
                    Eventually.holds(() -> assertThat(connect.status("lost")).contains("STOPPED"));
                }
                admin.deleteTopics(List.of("lost.public.t")).all().get();
                connect.request("PUT", "/connectors/lost/resume", "");
                source.sql("INSERT INTO t VALUES (7)");

                Eventually.holds(() -> assertThat(offsets(connect, "lost"))
                        .contains("lost.public.t#" + (stopped ? 2 : 1), "FOLLOWING")
                        .doesNotContain("LOADING"));
                try (TestDatabase target = Engine.POSTGRESQL.target()) {
                    Millrace.between(broker.address("lost"), target.address()).runOnce();
                    String rows = "SELECT count(*), sum(n) FROM t";
                    assertThat(target.sql(rows)).isEqualTo(source.sql(rows));
                }
            }
        }
    }

    private ConnectCluster cluster(KafkaBroker broker) throws Exception {
        return new ConnectCluster(
                broker,
                Plugin.unpackInto(folder),
                Map.of("exactly.once.source.support", "enabled"),
                List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx400m"));
    }

    private static Map<String, String> settings(TestDatabase source, String prefix) {
        return new HashMap<>(Map.of(
                "connector.class",
                MillraceSourceConnector.class.getName(),
                "source",
                source.address(),
                "topic.prefix",
                prefix,
                "transaction.boundary",
                "connector",
                "key.converter",
                BYTES,
                "value.converter",
                BYTES,
                "producer.override.compression.type",
                "lz4",
                "producer.override.batch.size",
                "524288",
                "exactly.once.support",
                "required"));
    }

    private static String offsets(ConnectCluster connect, String name) {
        return connect.request("GET", "/connectors/" + name + "/offsets", "");
    }
}
