package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import millrace.testkit.Breadth;
import org.junit.jupiter.api.Test;

/** A table with no key takes no record twice, and no record for a repeat that is none. */
class KafkaRepeatsTest extends FromTopics {
    private final Envelopes.Topic log = kafka.unplaced("log", "postgresql", "n int32");

    @Test
    void repeatsStopTheRunAndArePassedOverWhereTheUserSaysSo() {
        log.restart().at(wal(7, 90, 100)).insert("1");
        log.at(wal(7, 90, 110)).send("d", "1", null);
        log.at(wal(8, 120, 130)).insert("1").insert("2");
        once();
        log.restart().at(wal(7, 90, 110)).send("d", "1", null);
        log.at(wal(8, 120, 130)).insert("1");
        assertThat(fails("run", "r.yaml", "--once"))
                .contains("topic " + log.name + ", partition 0, at offset 4", "twice", "repeat=" + spot(4), "`key`");
        assertThat(rows()).containsExactly("1", "2");

        file("?repeat=" + spot(4), "");
        once();
        log.insert("2").insert("3").at(wal(9, 140, 150)).insert("4");
        log.restart().insert("4");
        assertThat(fails("run", "r.yaml", "--once")).contains("repeat=" + spot(9));
        assertThat(rows()).containsExactly("1", "2", "3", "4");

        file("?repeat=" + spot(4) + "&accept=" + spot(9), "");
        must("refresh", "r.yaml", "log");
        assertThat(rows()).containsExactly("1", "2", "3", "4", "4");
    }

    @Test
    void whatOnlyLooksLikeARepeatIsApplied() {
        // Transactions that overlap, and a COPY of equal rows that a restart interrupts.
        log.restart().at(wal(8, 90, 200)).insert("1");
        log.at(wal(7, 210, 100)).insert("2").insert("2").restart().insert("3");
        // A new column has its record read twice.
        log.alter("n int32", "more int32").at(wal(9, 220, 230)).send("u", "3|null", "4|null");
        // A failover, and a repeat that begins with its truncation.
        log.at(wal(3, 20, 30) + ",'ts_us':5000").insert("5|0");
        Envelopes.Topic emptied = kafka.unplaced("emptied", "postgresql", "n int32");
        emptied.at(wal(7, 90, 100)).truncate().at(wal(8, 110, 120)).insert("1");
        emptied.restart().at(wal(7, 90, 100)).truncate().at(wal(8, 110, 120)).insert("1");
        // A compressed transaction, another replica's binlog, and another server's.
        Envelopes.Topic binlog = kafka.unplaced("binlog", "mysql", "n int32");
        binlog.at(binlog(1, 5, 900)).insert("1").insert("1");
        binlog.restart().at(binlog(1, 6, 400)).insert("1");
        binlog.restart().at(binlog(2, 1, 300)).insert("1");
        once();

        assertThat(rows()).containsExactly("1", "2", "2", "4", "5");
        assertThat(target.sql("SELECT count(*) FROM emptied UNION ALL SELECT count(*) FROM binlog"))
                .containsExactly("1", "4");
    }

    @Test
    void aSecondSnapshotOfOneRowStopsTheRun() {
        log.snapshot("1");
        once();
        log.snapshot("1");
        assertThat(fails("run", "r.yaml", "--once")).contains("snapshot", "accept=" + spot(1));

        file("?accept=" + spot(1), "");
        once();
        assertThat(rows()).containsExactly("1");
    }

    @Test
    @Breadth.OnlyWithAll
    void aKeyMakesRepeatsHarmlessInSeveralPartitionsToo() {
        log.create(2).at(binlog(1, 5, 400)).insert("1").at(binlog(1, 6, 900)).insert("2");
        log.at(binlog(1, 5, 400)).insert("1").in(1).at(binlog(1, 6, 900)).insert("2");
        assertThat(fails("run", "r.yaml", "--once"))
                .contains("at offset 2", "one partition", "`key`")
                .doesNotContain("repeat=");

        file("", "tables: {log: {key: [n]}}");
        once();
        assertThat(rows()).containsExactly("1", "2");
    }

    @Test
    @Breadth.OnlyWithAll
    void aRepeatedDeleteIsKnownWithoutTheHeaderOfARun() {
        log.at(wal(7, 90, 100)).insert("1").insert("1");
        log.at(wal(8, 110, 120)).send("d", "1", null).send("d", "1", null);

        assertThat(fails("run", "r.yaml", "--once")).contains("repeat=" + spot(3));
        assertThat(rows()).containsExactly("1");
    }

    private static String wal(int transaction, int lastCommit, int lsn) {
        return "'txId':%d,'sequence':'[\\'%d\\',\\'%d\\']','lsn':%d".formatted(transaction, lastCommit, lsn, lsn);
    }

    private static String binlog(int server, int gtid, int position) {
        return "'sequence':null,'server_id':%d,'gtid':'0-%d-%d','file':'bin.000003','pos':%d,'row':0"
                .formatted(server, server, gtid, position);
    }

    private String spot(int offset) {
        return log.name + ":0:" + offset;
    }

    private List<String> rows() {
        return target.sql("SELECT n FROM log ORDER BY n");
    }
}
