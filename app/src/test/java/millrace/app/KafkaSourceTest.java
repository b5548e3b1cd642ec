package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import millrace.testkit.Breadth;
import millrace.testkit.Engine;
import millrace.testkit.Eventually;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Topics as a source, by the commands, on a real broker. */
class KafkaSourceTest extends FromTopics {

    @Test
    void everyKindOfRecordIsAppliedOnce() {
        Envelopes.Topic log =
                kafka.keyless("log", "n int32").insert("1").insert("1").insert("2");
        orders.send("r", null, "1|'a'").insert("2|'b'").insert("3|'c'").insert("4|'d'");
        kafka.keyless("transaction")
                .raw(null, "{'schema':{'name':'io.debezium.connector.common.TransactionMetadataValue'},'payload':{}}");
        kafka.keyless("history").raw(null, "{'source':{},'position':{},'ddl':''}");
        assertThat(must("init", kafka.address(), target.address()))
                .contains("orders")
                .doesNotContain("history");
        must("check", "r.yaml");
        once();

        kafka.aborting(() -> log.insert("9"));
        log.send("d", "1", null).send("u", "2", "3");
        orders.update("1|" + UNSENT).delete("2|''").bury("3");
        orders.marked("__debezium.newkey")
                .delete("4|null")
                .marked("__debezium.oldkey")
                .insert("5|" + UNSENT);
        target.sql("CREATE TABLE later (id int PRIMARY KEY, code char(3))");
        kafka.keyed("later", "id int32", "code string").insert("7|'a  '");
        assertThat(once()).doesNotContain("Compensated");

        assertThat(target.tables()).hasSize(3);
        assertThat(orders()).containsExactly("1|a", "5|d");
        assertThat(target.sql("SELECT n FROM log UNION ALL SELECT id FROM later ORDER BY 1"))
                .containsExactly("1", "3", "7");
        assertThat(must("status", "r.yaml", "--json"))
                .containsPattern("\"lag_seconds\" ?: ?0\\.0")
                .containsPattern("\"offset \\d+ (of|over) \\d+ topics?\"");
        assertThat(fails("verify", "r.yaml", "--repair")).contains("holds only changes");
        must("drop", "r.yaml");
        assertThat(orders()).hasSize(2);
    }

    @Test
    void nullInATopicsKeyMatchesNull() {
        orders.insert("null|'a'").insert("2|'b'");
        assertThat(fails("run", "r.yaml", "--once")).contains("(id)=(null)", "constraint");

        target.sql("ALTER TABLE orders DROP CONSTRAINT orders_pkey, ALTER id DROP NOT NULL");
        once();
        orders.update("null|'c'");
        once();
        assertThat(orders()).containsExactly("2|b", "NULL|c");
        orders.delete("null|'c'");
        once();
        assertThat(orders()).containsExactly("2|b");
    }

    @Test
    void aTombstoneRepeatsNoDeleteOfAnEarlierRun() {
        orders.insert("1|'a'").insert("2|'b'").send("d", "1|null", null);
        once();
        orders.bury("1");
        assertThat(once()).contains("Applied 0 changes");
        orders.bury("2");
        once();

        assertThat(orders()).isEmpty();
    }

    @Test
    void aSecondSnapshotDoublesNoRowOfATableWithNoKey() {
        Envelopes.Topic log = kafka.keyless("log", "n int32").snapshot("1", "2").insert("3");
        orders.snapshot("1|'a'", "2|'b'").snapshot("1|'c'", "2|'b'");
        kafka.keyless("named", "n int32").snapshot("1", "2").snapshot("1", "2");
        String tables = "tables: {orders: , log: , named: {key: [n]}}";
        file("", tables);
        once();
        assertThat(target.sql("SELECT n FROM named ORDER BY n")).containsExactly("1", "2");
        log.snapshot("1", "3", "4").insert("5");
        assertThat(fails("run", "r.yaml", "--once")).contains("twice", "accept=" + log.name + ":0:3");

        file("?accept=" + log.name + ":0:3", tables);
        once();
        assertThat(target.sql("SELECT n FROM log ORDER BY n")).containsExactly("1", "3", "4", "5");
        must("refresh", "r.yaml", "log");
        assertThat(target.sql("SELECT n FROM log ORDER BY n")).containsExactly("1", "3", "4", "5");
        assertThat(orders()).containsExactly("1|c", "2|b");
    }

    @Test
    void partitionsAreAppliedInTheOrderOfTheirRecords() {
        orders.create(2).in(1).insert("1|'gone'").in(0).truncate().in(1).insert("2|'a'");
        once();
        orders.grow(3).in(2).update("2|'b'").in(0).update("2|'c'");
        orders.marked("__debezium.newkey")
                .delete("2|null")
                .in(1)
                .marked("__debezium.oldkey")
                .insert("3|" + UNSENT);
        once();

        assertThat(orders()).containsExactly("3|c");
    }

    @Test
    void theLogOrdersATruncationWhereTheClockWentBack() {
        orders.create(2).in(0).insert("1|'gone'").in(1).insert("2|'gone'");
        kafka.setClockBack();
        orders.in(0).truncate();
        kafka.setClockBack();
        orders.in(1).insert("3|'a'").in(0).insert("4|'b'");
        once();
        assertThat(orders()).containsExactly("3|a", "4|b");

        kafka.setClockBack();
        orders.in(1).insert("5|'c'");
        once();
        assertThat(orders()).containsExactly("3|a", "4|b", "5|c");
    }

    @Test
    void aPrefixWithNoTopicIsRefusedAndLeavesNoTrace() {
        orders.insert("1|'a'");
        file("s", "");
        assertThat(fails("check", "r.yaml")).contains("no topic");
        assertThat(fails("run", "r.yaml", "--once")).contains("no topic", "correct the prefix");

        file("", "");
        once();
        assertThat(orders()).containsExactly("1|a");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "SQLITE", "DUCKDB"})
    void schemaChangesAreFollowedWhereTheTopicExplainsThem(Engine engine) {
        assumeTrue(Breadth.ALL_ROUTES || engine == Engine.POSTGRESQL);
        into(engine);
        orders.insert("1|'a'")
                .alter("id int64", "note string", "n int32 'default':7")
                .insert("5000000000|'b'|8");
        orders.alter("id int64", "remark string", "n int32").insert("3|'c'|9");

        assertThat(fails("run", "r.yaml", "--once"))
                .contains("partition 0, at offset 2", "rename=" + orders.name + ":0:2");
        assertThat(orders()).containsExactly("1|a|7", "5000000000|b|8");

        file("?rename=" + orders.name + ":0:2", "");
        orders.alter("id int64", "remark string").update("3|'d'");
        once();
        assertThat(target.sql("SELECT id, remark FROM orders ORDER BY id"))
                .containsExactly("1|a", "3|d", "5000000000|b");

        orders.truncate().alter("code string", "remark int32").insert("'x'|1");
        once();
        assertThat(orders()).containsExactly("x|1");
    }

    @Test
    void aGapStopsTheRunUntilTheTableIsLoadedAgain() {
        orders.insert("1|'a'");
        once();
        orders.insert("2|'b'").insert("3|'c'").trimTo(2);
        assertThat(fails("run", "r.yaml", "--once")).contains("no longer has the offset 1 of its partition 0");
        assertThat(fails("refresh", "r.yaml", "orders")).contains("has lost its oldest records", "start=oldest");

        orders.recreate().insert("4|'d'").insert("5|'e'");
        assertThat(fails("check", "r.yaml")).contains("deleted and created again");
        assertThat(orders()).containsExactly("1|a");

        must("refresh", "r.yaml", "orders");
        assertThat(orders()).containsExactly("4|d", "5|e");
    }

    @Test
    void aRecordThatCannotBeReadStopsTheRunAfterThoseBeforeIt() {
        orders.insert("1|'a'").insert("'two'|'b'").insert("3|'c'");

        assertThat(fails("run", "r.yaml", "--once"))
                .contains("topic " + orders.name + ", partition 0, at offset 1", "in the column id", "Remedy");
        assertThat(orders()).containsExactly("1|a");
    }

    @Test
    @Breadth.OnlyWithAll
    void whatCannotWorkIsRefused() {
        orders.insert("1|'a'").update("2|" + UNSENT);
        assertThat(fails("run", "r.yaml", "--once")).contains("lacks the row (id)=(2)");
        target.sql("INSERT INTO orders VALUES (2, 'b')");
        orders.insert("3|" + UNSENT);
        assertThat(fails("run", "r.yaml", "--once")).contains("marker of an unsent value in the column note");
        assertThat(orders()).containsExactly("1|a", "2|b");

        kafka.keyless("plain").raw(null, "{'id':1}");
        file("", "tables: [plain]\nname: other");
        assertThat(fails("check", "r.yaml")).contains("without a schema", "schemas.enable=true");
        file("", "mode: refresh");
        assertThat(fails("run", "r.yaml")).contains("a topic holds changes");
        file("", "tables: [orders]");
        assertThat(fails("cutover", "r.yaml")).contains("Remedy");
    }

    @Test
    @Breadth.OnlyWithAll
    void aHistoryAndAFilterTakeATopic() {
        orders.insert("1|'a'").insert("2|'b'").update("1|'c'");
        file("", "tables:\n  orders: [{as: copy, exclude: [note]}, {as: history, kind: ccd}]");
        once();
        orders.delete("2|null").alter("id int32", "note string", "n int32").insert("3|'d'|1");
        once();

        assertThat(target.sql("SELECT * FROM copy ORDER BY id")).containsExactly("1|NULL", "3|1");
        assertThat(target.sql(
                        "SELECT ibmsnap_operation, id FROM history ORDER BY ibmsnap_commitseq, ibmsnap_intentseq"))
                .containsExactly("I|1", "I|2", "U|1", "D|2", "I|3");
    }

    @Test
    @Breadth.OnlyWithAll
    void aStandbyTakesOverAndFindsNewTopicsAndPartitions() {
        Envelopes.Topic log = kafka.keyless("log", "n int32").insert("0");
        try (Product product = new Product(folder, kafka.address(), target.address())) {
            Product.Running first = product.start("run", "r.yaml");
            Eventually.gives(target, "SELECT count(*) FROM log", "1");
            product.start("run", "r.yaml").awaitOutput("Standing by");
            for (int n = 1; n < 2000; n++) {
                log.insert(String.valueOf(n));
                if (n == 1000) {
                    first.kill();
                }
            }
            Eventually.gives(target, "SELECT count(*), count(DISTINCT n) FROM log", "2000|2000");
            log.grow(2).in(1).insert("-1");
            orders.insert("1|'a'");
            Eventually.gives(target, "SELECT min(n), count(*) FROM log, orders", "-1|2001");

            product.must("refresh", "r.yaml", "log");
            assertThat(target.sql("SELECT count(*) FROM log")).containsExactly("2001");
        }
    }

    @Test
    @Breadth.OnlyWithAll
    void eachOfAListOfTargetsReadsTheTopics() throws IOException {
        orders.insert("1|'a'");
        try (TestDatabase other = Engine.SQLITE.target()) {
            Files.writeString(
                    folder.resolve("r.yaml"),
                    "source: " + kafka.address() + "\ntarget:\n- " + target.address() + "\n- " + other.address());
            once();

            assertThat(other.sql("SELECT * FROM orders")).isEqualTo(orders()).containsExactly("1|a");
        }
    }
}
