package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import millrace.sandbox.KafkaBroker;
import millrace.testkit.Breadth;
import millrace.testkit.Engine;
import millrace.testkit.Eventually;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A copy that is fed from Millrace's own topics ends equal or stops, also where the topics' records alone would mislead it. */
class KafkaSubscriberTest {
    private final TestDatabase target = Engine.POSTGRESQL.target();
    private Published out;

    @BeforeEach
    void describe(@TempDir Path folder) {
        out = new Published(folder, Engine.POSTGRESQL);
        out.source.sql(
                "CREATE TABLE t (id int PRIMARY KEY, body text, data bytea); INSERT INTO t VALUES (1, 'a'), (2, 'b')");
        subscribe("");
    }

    @AfterEach
    void close() {
        out.close();
        target.close();
    }

    @Test
    void aColumnThatIsDroppedAndLaterAddedAgainHasNoneOfItsValues() {
        out.once();
        out.source.sql("ALTER TABLE t DROP data, DROP body");
        out.once();
        out.source.sql("ALTER TABLE t ADD body text, ADD data bytea; INSERT INTO t VALUES (3, 'c')");
        out.once();
        assertEqualOnceApplied();
    }

    @Test
    void aValueThatLooksLikeTheMarkerIsTakenAsItIs() {
        out.source.sql("ALTER TABLE t ALTER body SET STORAGE EXTERNAL; UPDATE t SET body = repeat('x', 9000)");
        out.once();
        out.source.sql("UPDATE t SET data = 'x' WHERE id = 2; DELETE FROM t WHERE id = 2;"
                + "UPDATE t SET body = '__debezium_unavailable_value', data = '__debezium_unavailable_value'");
        out.once();

        assertEqualOnceApplied();
        assertThat(out.events("t"))
                .filteredOn(event -> event.record().headers().lastHeader("millrace.unsent") != null)
                .singleElement()
                .asString()
                .startsWith("u {id=2}");
    }

    @Test
    void aRowThatWasGoneWhenItWasSentNeedsNoValue() {
        out.source.sql("ALTER TABLE t ALTER body SET STORAGE EXTERNAL; UPDATE t SET body = repeat('x', 9000)");
        subscribe("apply: {strategy: serial}\ntables: {t: [{}, {as: newest, kind: ccd, condensed: true}]}");
        out.once();
        assertEqualOnceApplied();
        out.source.sql("UPDATE t SET id = 3 WHERE id = 1; DELETE FROM t WHERE id = 3");
        out.once();

        assertEqualOnceApplied();
        assertThat(target.sql("SELECT id, ibmsnap_operation FROM newest ORDER BY id"))
                .containsExactly("1|D", "2|I", "3|D");
    }

    @Test
    void aFilterWithNoOldRowsIsNoCauseForCompensation() {
        subscribe("compensate: []");
        out.once();
        assertEqualOnceApplied();
        out.describe("", "tables: {t: {where: \"body != 'a'\"}}");
        out.once();
        out.must("run", "s.yaml", "--once");
        out.source.sql("UPDATE t SET data = 'x'; UPDATE t SET body = 'c' WHERE id = 1");
        out.once();
        assertEqualOnceApplied();
    }

    @Test
    void anInsertBehindTheProducersFilterIsNoDelete() {
        out.describe("", "tables: {t: {where: \"body != 'x'\"}}");
        subscribe("tables: {t: {where: \"body == 'a'\"}}");
        out.once();
        out.must("run", "s.yaml", "--once");
        target.sql("INSERT INTO t VALUES (3, 'own')");
        out.source.sql("INSERT INTO t VALUES (3, 'c')");
        out.once();
        out.must("run", "s.yaml", "--once");
        assertThat(target.sql("SELECT id, body FROM t ORDER BY id")).containsExactly("1|a", "3|own");
    }

    @Test
    void anInsertThroughACondensedCcdMayStandForADelete() {
        try (TestDatabase stage = Engine.POSTGRESQL.target()) {
            out.product.write(
                    "c.yaml",
                    "source: " + out.source.address() + "\ntarget: stage:" + stage.address()
                            + "\ntables: {t: {kind: ccd, complete: true, condensed: true}}");
            out.product.write(
                    "r.yaml",
                    "source: stage:" + stage.address() + "\ntarget: "
                            + KafkaBroker.shared().address(out.prefix));
            subscribe("compensate: []\ntables: {t: {where: \"body == 'a'\"}}");
            List<String> route = List.of("c.yaml", "r.yaml", "s.yaml");
            route.forEach(file -> out.must("run", file, "--once"));
            assertThat(target.sql("SELECT id FROM t")).containsExactly("1");

            out.source.sql("DELETE FROM t; INSERT INTO t VALUES (1, 'b'), (2, 'a')");
            route.forEach(file -> out.must("run", file, "--once"));

            assertThat(target.sql("SELECT id FROM t")).containsExactly("2");
        }
    }

    @Test
    void aTopicThatRetentionHasEmptiedIsNotTakenForAnEmptyTable() {
        out.once();
        assertEqualOnceApplied();
        out.expire("t");
        subscribe("name: late");
        assertThat(out.fails("check", "s.yaml")).contains("has lost its oldest records");
        subscribe("name: late\nload: none");
        out.must("check", "s.yaml");

        subscribe("");
        out.source.sql("DELETE FROM t WHERE id = 1");
        out.must("refresh", "r.yaml", "t");
        assertEqualOnceApplied();
    }

    @Test
    @Breadth.OnlyWithAll
    void aTopicThatIsDeletedUnderItsWriterGetsEveryRowAgain() {
        Product.Running writer = out.product.start("run", "r.yaml");
        writer.awaitOutput("Following");
        out.delete("t");
        out.source.sql("INSERT INTO t VALUES (3, 'c')");
        writer.awaitOutput("Read 3 rows");
        Eventually.holds(() -> assertThat(out.story("t")).anyMatch(event -> event.startsWith("r {id=3}")));

        assertEqualOnceApplied();
        assertThat(writer.output()).containsOnlyOnce("anew");
    }

    @Test
    void initLeavesSecretOptionsToVariables() {
        String secrets = "?ssl.key.password=hush&sasl.jaas.config=a required password=\"hush\";";
        String file =
                out.must("init", out.source.address(), KafkaBroker.shared().address(out.prefix) + secrets);

        assertThat(file)
                .contains("=${TARGET_SSL_KEY_PASSWORD}", "=${TARGET_SASL_JAAS_CONFIG}")
                .doesNotContain("hush");
    }

    private void subscribe(String more) {
        out.product.write(
                "s.yaml",
                "source: " + KafkaBroker.shared().address(out.prefix) + "\ntarget: " + target.address() + "\n" + more);
    }

    private void assertEqualOnceApplied() {
        out.must("run", "s.yaml", "--once");
        String rows = "SELECT id, body, data FROM t ORDER BY id";
        assertThat(target.sql(rows)).isEqualTo(out.source.sql(rows));
    }
}
