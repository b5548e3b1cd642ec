package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import millrace.testkit.Breadth;
import org.junit.jupiter.api.Test;

/** A load from topics replays them, which has to agree with mappings, earlier schema changes and the quarantine. */
class KafkaReplayTest extends FromTopics {
    private static final String FLOW = "{kind: change-aggregate, as: flow, group-by: [g], aggregates: {total: sum(n)}}";

    @Test
    void eachOldValueGoesToTheColumnThatItWasIn() {
        orders.insert("1|'a'").alter("id int32", "b string").insert("2|'b'");
        orders.alter("id int32", "c string").insert("3|'c'");
        orders.alter("id int32", "c string", "note string").insert("4|'d'|'dropped'");
        orders.alter("id int32", "c string").insert("5|'e'");
        orders.alter("id int32", "c string", "note string").insert("6|'f'|'kept'");
        String renames = "?rename=" + orders.name + ":0:1," + orders.name + ":0:2";
        file(renames, "");
        once();

        file(renames, "tables:\n  orders: {where: id > 0}");
        assertThat(once()).contains("anew");
        assertThat(orders()).containsExactly("1|a|NULL", "2|b|NULL", "3|c|NULL", "4|d|NULL", "5|e|NULL", "6|f|kept");
    }

    @Test
    void aFilterOnALaterColumnOutlastsARefresh() {
        orders.insert("1|'a'").alter("id int32", "note string", "n int32").insert("2|'b'|5");
        once();
        file("", "tables:\n  orders: {where: n == 5}");
        must("refresh", "r.yaml", "orders");
        assertThat(orders()).containsExactly("2|b|5");

        orders.insert("3|'c'|5").insert("4|'d'|6");
        must("refresh", "r.yaml", "--all");
        assertThat(orders()).containsExactly("2|b|5", "3|c|5");

        file("", "tables:\n  orders: {rename: {n: m}}");
        target.sql("ALTER TABLE orders RENAME n TO m");
        must("refresh", "r.yaml", "orders");
        assertThat(orders()).containsExactly("1|a|NULL", "2|b|5", "3|c|5", "4|d|6");
    }

    @Test
    void anExcludedColumnStaysOutWhenItIsRenamedAtATruncation() {
        orders.insert("1|'secret'");
        file("", "tables:\n  '*': {exclude: [note]}");
        once();
        orders.truncate().alter("id int32", "remark string").insert("2|'secret'");
        assertThat(fails("run", "r.yaml", "--once")).contains("excluded column note", "renamed to remark");

        file("", "tables:\n  '*': {exclude: [note, remark]}");
        once();
        assertThat(orders()).containsExactly("2");
    }

    @Test
    void aHistoryIsRefreshedWithItsTablesOtherMappings() {
        orders.insert("1|'a'");
        file("", "tables:\n  orders: [{as: orders}]");
        once();
        file("", "tables:\n  orders: [{as: orders}, {as: history, kind: ccd}]");
        assertThat(fails("run", "r.yaml", "--once")).contains("for all of them together");
        must("refresh", "r.yaml", "orders");

        orders.insert("2|'b'");
        assertThat(fails("refresh", "r.yaml", "history")).contains("for all of them together");
        must("refresh", "r.yaml", "orders");
        assertThat(orders()).containsExactly("1|a", "2|b");
        assertThat(history()).containsExactly("I|1", "D|1", "I|1", "I|2");
    }

    @Test
    @Breadth.OnlyWithAll
    void aMappingThatWasNotLoadedIsNotReplayedForAnother() {
        Envelopes.Topic log = kafka.keyless("log", "n int32").insert("1");
        file("", "load: none\ntables:\n  log: [{as: one}, {as: other}]");
        once();
        log.insert("2");
        once();

        assertThat(fails("refresh", "r.yaml", "other")).contains("for all of them together");
        once();
        assertThat(target.sql("SELECT n FROM one UNION ALL SELECT n FROM other"))
                .containsExactly("2", "2");
    }

    @Test
    void aKindThatTakesNoLoadCountsEachChangeOnce() {
        Envelopes.Topic log = kafka.keyless("log", "g int32", "n int32").insert("1|5");
        file("", "tables:\n  log: " + FLOW);
        once();
        log.insert("1|7").alter("g int32", "n int32", "more string").insert("1|1|'a'");
        once();
        must("refresh", "r.yaml", "log");

        assertThat(target.sql("SELECT sum(total) FROM flow")).containsExactly("8");
    }

    @Test
    @Breadth.OnlyWithAll
    void aChangeAggregateIsNotReplayedForACopy() {
        kafka.keyless("log", "g int32", "n int32").insert("1|5");
        file("", "tables:\n  log: [{as: copy}, " + FLOW + "]");
        once();
        assertThat(fails("refresh", "r.yaml", "log")).contains("count every change again");
        assertThat(fails("refresh", "r.yaml", "--all", "--skip-changes")).contains("count every change again");

        file("", "tables:\n  log: [{as: copy}]");
        once();
        must("refresh", "r.yaml", "log");
        file("", "name: own\nload: none\ntables:\n  log: " + FLOW);
        once();
        kafka.keyless("log", "g int32", "n int32").insert("1|2");
        once();
        assertThat(target.sql("SELECT sum(total) FROM flow")).containsExactly("7");
    }

    @Test
    void aggregatesGetPastATruncationOrStop() {
        String base = "{kind: base-aggregate, as: totals, group-by: [g], aggregates: {total: sum(n)%s}}";
        String totals =
                "SELECT g, total FROM totals WHERE ibmsnap_hlogmarker = (SELECT max(ibmsnap_hlogmarker) FROM totals)";
        Envelopes.Topic log = kafka.keyless("log", "g int32", "n int32").insert("1|5");
        file("", "tables:\n  log: [{as: copy}, " + base.formatted(", most: max(n)") + ", " + FLOW + "]");
        once();
        log.insert("1|6").truncate().insert("2|1").insert("2|3");
        assertThat(fails("run", "r.yaml", "--once")).contains("flow cannot follow its topic", "truncated");

        file("", "tables:\n  log: [{as: copy}, " + base.formatted(", most: max(n)") + "]");
        once();
        assertThat(target.sql(totals)).containsExactly("2|4");
        log.delete("2|3");
        assertThat(fails("run", "r.yaml", "--once")).contains("totals cannot follow its topic", "`min` and `max`");

        file("", "tables:\n  log: [{as: copy}, " + base.formatted("").replace("as: totals", "as: sums") + "]");
        must("refresh", "r.yaml", "log");
        once();
        assertThat(target.sql(totals.replace("totals", "sums"))).containsExactly("2|1");
    }

    @Test
    void aRetryIsRefusedWhereTheTopicHasLostRowsOfTheCopy() {
        refuseBadNotes();
        orders.insert("1|'a'").insert("2|'bad'");
        file("?start=oldest", "on-error: quarantine");
        once();
        target.sql("ALTER TABLE orders DROP CONSTRAINT good");
        must("errors", "r.yaml", "--retry");
        assertThat(orders()).containsExactly("1|a", "2|bad");

        target.sql("ALTER TABLE orders ADD CHECK (id < 3)");
        orders.insert("3|'c'");
        once();
        orders.trimTo(1);
        assertThat(fails("errors", "r.yaml", "--retry")).contains("could lose", "--discard");
        assertThat(orders()).containsExactly("1|a", "2|bad");
    }

    @Test
    @Breadth.OnlyWithAll
    void aRetryInACopyThatWasNotLoadedIsRefusedAndTheRunGoesOn() {
        refuseBadNotes();
        orders.insert("1|'a'");
        file("", "on-error: quarantine\nload: none");
        once();
        orders.insert("2|'bad'");
        once();

        assertThat(fails("errors", "r.yaml", "--retry")).contains("could lose", "--discard");
        orders.insert("3|'c'");
        once();
        assertThat(orders()).containsExactly("3|c");
    }

    @Test
    void aCopyThatWasNotLoadedKeepsItsRowsOnceAColumnMakesWay() {
        target.sql("CREATE TABLE orders (id int PRIMARY KEY, note text, n int); INSERT INTO orders VALUES (0, 'own')");
        assertThat(stopAtNewColumn("n int32 'default':7"))
                .contains("drop or rename it")
                .doesNotContain("refresh");

        target.sql("ALTER TABLE orders DROP n");
        once();
        assertThat(orders()).containsExactly("0|own|7", "2|b|7", "3|c|8");
    }

    @Test
    void aCopyThatCannotBeAlteredIsReplayedOnceLoadsAreAllowed() {
        assertThat(stopAtNewColumn("n double 'default':1.5")).contains("`load: auto`", "start=oldest");

        orders.trimTo(1);
        file("?start=oldest", "load: auto");
        once();
        file("", "load: none");
        orders.insert("4|'d'|9");
        once();
        assertThat(orders()).containsExactly("2|b|1.5", "3|c|8", "4|d|9");
    }

    private String stopAtNewColumn(String field) {
        orders.insert("1|'a'");
        file("", "load: none");
        once();
        orders.insert("2|'b'").alter("id int32", "note string", field).insert("3|'c'|8");
        return fails("run", "r.yaml", "--once");
    }

    private void refuseBadNotes() {
        target.sql("CREATE TABLE orders (id int PRIMARY KEY, note text CONSTRAINT good CHECK (note <> 'bad'))");
    }

    private List<String> history() {
        return target.sql("SELECT ibmsnap_operation, id FROM history ORDER BY ibmsnap_commitseq, ibmsnap_intentseq");
    }
}
