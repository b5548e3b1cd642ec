package millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import millrace.sandbox.KafkaBroker;
import millrace.testkit.Breadth;
import millrace.testkit.Engine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kafka as a target, by its commands. {@link KafkaFaultsTest} has what takes processes or a broker of its own. */
class KafkaTargetTest {
    private static final String LARGE = "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 200) n)";

    @TempDir
    Path folder;

    @Test
    void eachChangeIsARecordInDebeziumsEnvelope() {
        try (Published out = new Published(folder, Engine.POSTGRESQL)) {
            out.source.sql("""
                    CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL);
                    CREATE TABLE bag (n int);
                    ALTER TABLE bag REPLICA IDENTITY FULL;
                    INSERT INTO t VALUES (1, 0);
                    """);
            out.once();
            out.source.sql("""
                    INSERT INTO t VALUES (2, 0); UPDATE t SET n = 1 WHERE id = 2; UPDATE t SET n = 2 WHERE id = 2;
                    UPDATE t SET id = 3 WHERE id = 2; DELETE FROM t WHERE id = 1; TRUNCATE t; INSERT INTO t VALUES (4, 4);
                    INSERT INTO bag VALUES (1), (1); UPDATE bag SET n = NULL; DELETE FROM bag;
                    """);
            out.once();

            assertThat(out.story("t"))
                    .containsExactly(
                            "r {id=1} null {id=1, n=0}",
                            "c {id=2} null {id=2, n=0}",
                            "u {id=2} null {id=2, n=1}",
                            "u {id=2} null {id=2, n=2}",
                            "d {id=2} {id=2} null",
                            "tombstone {id=2}",
                            "c {id=3} null {id=3, n=2}",
                            "d {id=1} {id=1} null",
                            "tombstone {id=1}",
                            "t null null null",
                            "c {id=4} null {id=4, n=4}");
            assertThat(out.story("bag"))
                    .containsExactly(
                            "c null null {n=1}",
                            "c null null {n=1}",
                            "u null {n=1} {n=null}",
                            "u null {n=1} {n=null}",
                            "d null {n=null} null",
                            "d null {n=null} null");
            Published.Event moved = out.events("t").get(6);
            assertThat(moved.record().headers().lastHeader("__debezium.oldkey").value())
                    .asString(UTF_8)
                    .isEqualTo("{\"id\":2}");
            assertThat(moved.part("source").toString())
                    .contains("connector=postgresql, name=" + out.prefix + ", db=" + out.source.name()
                            + ", schema=public, table=t")
                    .containsPattern("snapshot=false, txId=\\d+, lsn=\\d+");
            assertThat(out.must("status", "r.yaml", "--json").replaceAll("\\s", ""))
                    .contains("\"state\":\"stopped\"", "\"inserts\":2,\"updates\":3,\"deletes\":1");
        }
    }

    @Test
    void aValueThatTheLogLeftOutIsFetched() {
        try (Published out = new Published(folder, Engine.POSTGRESQL)) {
            out.source.sql(
                    "CREATE TABLE t (id int PRIMARY KEY, n int, body text); ALTER TABLE t ALTER body SET STORAGE EXTERNAL;"
                            + "INSERT INTO t SELECT id, 0, " + LARGE + " FROM generate_series(1, 2) id");
            out.once();
            out.source.sql("UPDATE t SET n = 1; DELETE FROM t WHERE id = 2");
            out.once();

            assertThat(out.events("t").stream()
                            .filter(event -> event.op().equals("u"))
                            .<Object>map(event -> event.part("after").get("body")))
                    .containsExactly(out.source.sql("SELECT body FROM t").get(0), "__debezium_unavailable_value");
        }
    }

    @Test
    void whatCannotBeSentStopsTheRunAndLosesNothing() {
        try (Published out = new Published(folder, Engine.POSTGRESQL)) {
            out.source.sql("CREATE TABLE t (id int PRIMARY KEY, price numeric(5, 2), body text)");
            out.once();
            out.source.sql("INSERT INTO t VALUES (1, 1.5, ''), (2, 'NaN', repeat('x', 300000))");

            assertThat(out.fails()).contains("public.t", "(id)=(2)", "price holds NaN");
            out.describe("?max.request.size=200000", "unfit-values: set-null");
            assertThat(out.fails()).contains("(id)=(2) was refused", "max.message.bytes");
            assertThat(out.must("status", "r.yaml")).contains("was refused");
            assertThat(out.story("t")).isEmpty();

            out.describe("", "tables: {t: {types: {price: text}}}");
            out.once();
            assertThat(out.events("t").stream()
                            .<Object>map(event -> event.part("after").get("price")))
                    .containsExactly("1.50", "NaN");
        }
    }

    @Test
    void theCommandsWorkOrAreRefused() {
        try (Published out = new Published(folder, Engine.POSTGRESQL)) {
            out.source.sql("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
            out.must("pause", "r.yaml");
            assertThat(out.fails()).contains("paused");
            out.must("resume", "r.yaml");
            out.must("refresh", "r.yaml", "t");
            assertThat(out.story("t"))
                    .containsExactly("r {id=1} null {id=1}", "t null null null", "r {id=1} null {id=1}");

            assertThat(out.fails("verify", "r.yaml")).contains("no copy of the rows");
            assertThat(out.fails("cutover", "r.yaml")).contains("no copy of the rows");
            out.must("drop", "r.yaml");
            assertThat(out.source.sql("SELECT 1 FROM pg_publication")).isEmpty();
            assertThat(out.fails("check", "r.yaml")).contains("already holds rows");
            out.describe("", "mode: sync");
            assertThat(out.fails()).contains("sync");
        }
    }

    @Test
    void aTopicHasOneReplicationEvenWhileItIsEmpty() {
        try (Published out = new Published(folder, Engine.POSTGRESQL)) {
            out.source.sql("CREATE TABLE t (id int PRIMARY KEY)");
            out.describe("", "name: first");
            out.once();

            out.describe("", "name: second");
            assertThat(out.fails()).contains("public.t", "belongs to the replication", ".first");

            out.describe("", "name: first");
            out.must("drop", "r.yaml");
            out.describe("", "name: second");
            out.once();
        }
    }

    @Test
    @Breadth.OnlyWithAll
    void eachRefreshSendsATruncationAndAllRows() {
        try (Published out = new Published(folder, Engine.POSTGRESQL)) {
            out.source.sql(
                    "CREATE TABLE t (id int PRIMARY KEY); CREATE TABLE bag (n int); INSERT INTO t VALUES (1); INSERT INTO bag VALUES (1)");
            out.describe("", "mode: refresh");
            out.once();
            out.source.sql("UPDATE t SET id = 2; DELETE FROM bag");

            out.once();

            assertThat(out.story("t"))
                    .containsExactly("r {id=1} null {id=1}", "t null null null", "r {id=2} null {id=2}");
            assertThat(out.story("bag")).containsExactly("r null null {n=1}", "t null null null");
        }
    }

    @Test
    void aSchemaChangeIsInTheNextRecordOrSendsTheTableAgain() {
        try (Published out = new Published(folder, Engine.POSTGRESQL)) {
            out.source.sql("CREATE TABLE t (id int PRIMARY KEY, a int); INSERT INTO t VALUES (1, 1)");
            out.once();
            out.source.sql("ALTER TABLE t ADD b int NOT NULL DEFAULT 7; INSERT INTO t VALUES (2, 2, 2)");
            out.once();
            assertThat(out.events("t").get(1).value().get("schema").toString()).contains("default=7, field=b");
            out.source.sql("ALTER TABLE t RENAME b TO c");
            out.once();

            assertThat(out.story("t"))
                    .containsExactly(
                            "r {id=1} null {id=1, a=1}",
                            "c {id=2} null {id=2, a=2, b=2}",
                            "t null null null",
                            "r {id=1} null {id=1, a=1, c=7}",
                            "r {id=2} null {id=2, a=2, c=2}");
            out.source.sql("ALTER TABLE t RENAME TO u");
            out.once();
            assertThat(out.story("u"))
                    .containsExactly("r {id=1} null {id=1, a=1, c=7}", "r {id=2} null {id=2, a=2, c=2}");
        }
    }

    @Test
    void anotherKeyInTheFileSendsTheTableAgain() {
        try (Published out = new Published(folder, Engine.POSTGRESQL)) {
            for (String table : List.of("keyed", "typed", "same")) {
                out.source.sql(
                        "CREATE TABLE %1$s (id int PRIMARY KEY, u date); ALTER TABLE %1$s REPLICA IDENTITY FULL; INSERT INTO %1$s VALUES (1, '1970-01-03')"
                                .formatted(table));
            }
            out.once();
            out.describe(
                    "", "tables: {keyed: {key: [u]}, typed: {types: {id: text}}, same: {key: [id], types: {u: text}}}");
            out.once();
            out.once();

            String first = "r {id=1} null {id=1, u=2}";
            assertThat(out.story("keyed")).containsExactly(first, "t null null null", "r {u=2} null {id=1, u=2}");
            assertThat(out.story("typed")).containsExactly(first, "t null null null", first);
            assertThat(out.story("same")).containsExactly(first);
        }
    }

    @Test
    void aFieldThatComesToMeanAnotherColumnSendsTheTableAgain() {
        try (Published out = new Published(folder, Engine.POSTGRESQL)) {
            out.source.sql("""
                    CREATE TABLE swapped (id int PRIMARY KEY, a int); INSERT INTO swapped VALUES (1, 1);
                    CREATE TABLE reused (id int PRIMARY KEY, a int); INSERT INTO reused VALUES (1, 1);
                    CREATE TABLE at_once (id int PRIMARY KEY, n int); INSERT INTO at_once VALUES (1, 1);
                    CREATE TABLE later (id int PRIMARY KEY, n int); INSERT INTO later VALUES (1, 1);
                    """);
            out.describe("", "tables: {'*': {}, at_once: {rename: {n: a}}, later: {rename: {n: a}}}");
            out.once();
            out.source.sql("ALTER TABLE at_once DROP n, ADD a int; ALTER TABLE later DROP n");
            out.describe("", "");
            out.once();
            out.source.sql("ALTER TABLE later ADD a int");
            out.source.sql("ALTER TABLE swapped ADD b int; ALTER TABLE reused DROP a, ADD c text");
            out.describe("", "tables: {'*': {}, swapped: {rename: {a: b, b: a}}, reused: {rename: {c: a}}}");
            out.once();

            assertThat(out.story("swapped")).endsWith("t null null null", "r {id=1} null {id=1, b=1, a=null}");
            for (String table : List.of("reused", "at_once", "later")) {
                assertThat(out.story(table)).endsWith("t null null null", "r {id=1} null {id=1, a=null}");
            }
        }
    }

    @Test
    @Breadth.OnlyWithAll
    void mappingsAndScriptsShapeTheRecords() {
        try (Published out = new Published(folder, Engine.POSTGRESQL)) {
            out.product.write("Skip.java", """
                    import millrace.api.*;
                    public class Skip implements ReplicationScript {
                        @Override public void onExecuteError(ExecuteError error) { error.skip(); }
                    }
                    """);
            out.describe("", """
                    script: Skip.java
                    tables: {t: {as: "sales é", where: "id < 9", exclude: [secret], rename: {day: sold}}}
                    """);
            out.source.sql("""
                    CREATE TABLE t (id int PRIMARY KEY, day date, secret text);
                    INSERT INTO t VALUES (1, 'infinity'), (2, '1970-01-03'), (9, NULL);
                    """);
            out.once();
            out.source.sql("INSERT INTO t VALUES (3, NULL), (4, 'infinity'), (5, NULL), (10, NULL)");
            out.once();

            assertThat(out.story("sales__"))
                    .containsExactly(
                            "r {id=2} null {id=2, sold=2}",
                            "c {id=3} null {id=3, sold=null}",
                            "c {id=5} null {id=5, sold=null}");
        }
    }

    @Test
    @Breadth.OnlyWithAll
    void itIsOneOfAListOfTargets() {
        try (Published out = new Published(folder, Engine.POSTGRESQL)) {
            out.product.write(
                    "r.yaml",
                    "source: %s\ntarget:\n- %s\n- sqlite:copy.db\nstage: sqlite:stage.db\n"
                            .formatted(
                                    out.source.address(), KafkaBroker.shared().address(out.prefix)));
            out.source.sql("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 0)");
            out.once();
            out.source.sql("UPDATE t SET n = 1; UPDATE t SET n = 2; DELETE FROM t");
            out.once();

            assertThat(out.events("t").stream()
                            .map(event -> event.op() + (event.value() == null ? "" : event.part("after"))))
                    .containsExactly("r{id=1, n=0}", "u{id=1, n=1}", "u{id=1, n=2}", "dnull", "tombstone");
            assertThat(out.events("t").get(1).part("source").toString())
                    .contains("db=" + out.source.name() + ", schema=public");
        }
    }

    @Test
    @Breadth.OnlyWithAll
    void fromMariaDbOldRowsAreWholeAndCascadesAreRefused() {
        try (Published out = new Published(folder, Engine.MARIADB)) {
            out.source.sql("CREATE TABLE t (id bigint unsigned PRIMARY KEY, span time, at datetime(3))");
            out.once();
            out.source.sql(
                    "INSERT INTO t VALUES (18446744073709551615, '-838:00:00', '1970-01-01 00:00:01.5'); UPDATE t SET span = 0");
            out.once();
            assertThat(out.story("t").get(1))
                    .isEqualTo(
                            "u {id=AP//////////} {id=AP//////////, span=-3016800000000, at=1500} {id=AP//////////, span=0, at=1500}");

            out.source.sql(
                    "CREATE TABLE child (id bigint unsigned PRIMARY KEY, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE)");
            assertThat(out.fails("check", "r.yaml")).contains("child", "does not log what its foreign key");
        }
    }
}
