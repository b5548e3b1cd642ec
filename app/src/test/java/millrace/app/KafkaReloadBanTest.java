package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import millrace.testkit.Engine;
import org.junit.jupiter.api.Test;

/** A refresh from a topic comes to its schema changes again, so a stop at one needs another remedy. Each test follows that. */
class KafkaReloadBanTest extends FromTopics {
    private static final String SOUTH = "name: south\nload: none\ntables: {south: {as: orders}}";
    private static final String TWO_MAPPINGS = "tables:\n  orders: [{as: orders}, {as: history, kind: ccd}]";

    @Test
    void aTypeThatSqliteCannotChangeIsReplayedOnceLoadsAreAllowed() {
        assertThat(stopAtDecimalInSqlite("load: none"))
                .contains("public.orders: SQLite cannot", "`load: auto`")
                .doesNotContain("syntax error", "refresh");

        file("", "load: auto");
        once();
        assertThat(orders()).containsExactly("1|5", "2|0.01");
    }

    @Test
    void aScriptThatKeepsRowsConsentsToTheReplay() throws IOException {
        keepRows("");
        file("", "script: Keep.java");
        orders.insert("1|'a'").insert("2|'b'").delete("2|'b'");
        assertThat(stopAtRate()).contains("keepRow", "give the script an `onBeforeTruncate`");

        keepRows("public void onBeforeTruncate(Refresh refresh) {}");
        once();
        assertThat(orders()).containsExactly("1|a|1.5", "2|gone|1.5", "3|c|8");
    }

    @Test
    void aSharedCopyIsReplayedOnceItIsEmpty() {
        Envelopes.Topic other = shareWithSouth();
        assertThat(stopAtRate()).contains("another replication", "empty the copy");
        assertThat(orders()).containsExactly("1|a", "100|s");

        target.sql("DELETE FROM orders");
        assertThat(fails("run", "r.yaml", "--once")).contains("`load: replace`");
        file("", "load: replace\ntables: [orders]");
        once();
        target.sql("INSERT INTO orders VALUES (100, 's')");
        other.insert("101|'t'");
        file("", SOUTH);
        once();
        assertThat(orders()).containsExactly("1|a|1.5", "3|c|8", "100|s|NULL", "101|t|NULL");
    }

    @Test
    void aSharedCopyIsNotEmptiedForATopicThatHasLostItsStart() {
        shareWithSouth();
        orders.trimTo(1);
        assertThat(stopAtRate()).contains("lost its oldest records").doesNotContain("empty the copy");
    }

    @Test
    void aHistoryThatTakesNoLoadIsAlteredOnceItIsEmpty() {
        file("", "tables:\n  orders: {kind: ccd, complete: false}");
        orders.insert("1|'a'");
        once();
        orders.insert("2|'b'");
        assertThat(stopAtRate()).contains("save its rows, empty it");

        target.sql("CREATE TABLE saved AS TABLE orders; DELETE FROM orders");
        once();
        target.sql("INSERT INTO orders SELECT * FROM saved");
        assertThat(target.sql("SELECT id, rate FROM orders ORDER BY ibmsnap_commitseq"))
                .containsExactly("2|NULL", "3|8");
    }

    @Test
    void aTopicThatHasLostItsStartIsReplayedFromItsOldestRecord() {
        orders.insert("1|'a'").insert("2|'b'");
        once();
        orders.trimTo(1);
        assertThat(stopAtRate()).contains("start=oldest");

        file("?start=oldest", "");
        once();
        assertThat(orders()).containsExactly("2|b|1.5", "3|c|8");
    }

    @Test
    void aChangeThatStopsTheRunIsFollowedOnce() {
        file("", "schema-changes: stop");
        orders.insert("1|'a'");
        assertThat(stopAtRate()).contains("`schema-changes: follow`");

        file("", "");
        once();
        assertThat(orders()).containsExactly("1|a|1.5", "3|c|8");
    }

    @Test
    void aRefreshOfAllMappingsGetsPastTheChangeThatOneCouldNotTake() {
        assertThat(stopAtDecimalInSqlite(TWO_MAPPINGS)).contains("for all of them together");

        must("refresh", "r.yaml", "orders");
        assertThat(orders()).containsExactly("1|5", "2|0.01");
    }

    @Test
    void suchARefreshTakesTheColumnsOfANewTopic() {
        stopAtDecimalInSqlite(TWO_MAPPINGS);
        orders.recreate().alter("id int32", "other string").insert("7|'g'");

        must("refresh", "r.yaml", "orders");
        assertThat(target.sql("SELECT id, other FROM orders")).containsExactly("7|g");
    }

    private Envelopes.Topic shareWithSouth() {
        Envelopes.Topic other = kafka.keyed("south", "id int32", "note string").insert("100|'s'");
        file("?start=oldest", SOUTH);
        once();
        file("?start=oldest", "tables: {orders: {load: none}}");
        orders.insert("1|'a'");
        once();
        file("", "tables: [orders]");
        return other;
    }

    private String stopAtDecimalInSqlite(String settings) {
        into(Engine.SQLITE);
        file("?start=oldest", settings);
        orders.alter("id int32", "n int32").insert("1|5");
        once();
        orders.alter("id int32", "n bytes 'name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'}")
                .insert("2|'AQ=='");
        return fails("run", "r.yaml", "--once");
    }

    /** No DDL is sure to give the older rows that default exactly. */
    private String stopAtRate() {
        once();
        orders.alter("id int32", "note string", "rate double 'default':1.5").insert("3|'c'|8");
        String stop = fails("run", "r.yaml", "--once");
        assertThat(stop).doesNotContain("refresh");
        return stop;
    }

    private void keepRows(String otherEvent) throws IOException {
        Files.writeString(folder.resolve("Keep.java"), """
                import millrace.api.*;

                public class Keep implements ReplicationScript {
                    public void onAfterMapping(Change source, Change target) {
                        if (target.operation() == Operation.DELETE) {
                            target.keepRow();
                            target.setAfter("note", "gone");
                        }
                    }
                    %s
                }
                """.formatted(otherEvent));
    }
}
