package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import millrace.sandbox.KafkaBroker;
import millrace.testkit.Breadth;
import millrace.testkit.Engine;
import millrace.testkit.Eventually;
import millrace.testkit.Product;
import millrace.testkit.Signals;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kafka as a target through kills, a second process, crashes of brokers and a time-out. */
@Breadth.OnlyWithAll
class KafkaFaultsTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int FAULTS = Integer.getInteger("faults", 6);

    private static final String WHOLE_ROWS = "ALTER TABLE accounts REPLICA IDENTITY FULL;";

    @TempDir
    Path folder;

    @Test
    void noChangeIsLostOrRepeated() {
        Random random = new Random(SEED);
        try (KafkaBroker broker = KafkaBroker.start(Map.of());
                Published out = new Published(folder, Engine.POSTGRESQL, broker);
                Bank bank = new Bank(out.source, SEED, 20_000, WHOLE_ROWS)) {
            out.describe("?partitions=3", "");
            Product.Running loading = out.product.start("run", "r.yaml");
            loading.awaitOutput("Loading");
            LockSupport.parkNanos(Duration.ofMillis(300 + random.nextInt(300)).toNanos());
            loading.kill();
            Product.Running owner = out.product.start("run", "r.yaml");
            for (int fault = 0; fault < FAULTS; fault++) {
                owner.awaitOutput("Following");
                Product.Running standby = out.product.start("run", "r.yaml");
                standby.awaitOutput("Standing by");
                LockSupport.parkNanos(Duration.ofMillis(random.nextInt(1_000)).toNanos());
                assertThat(standby.output()).doesNotContain("Following");
                if (fault == FAULTS / 2) {
                    broker.crash();
                    broker.start();
                }
                owner.kill();
                owner = standby;
            }
            bank.stop();
            out.once();
            owner.stop();

            assertEachChangeOnce(out);
        }
    }

    @Test
    void aFrozenWriterIsFencedOff() {
        try (Published out = new Published(folder, Engine.POSTGRESQL);
                Bank bank = new Bank(out.source, SEED, 1_000, WHOLE_ROWS)) {
            Product.Running frozen = out.product.start("run", "r.yaml");
            frozen.awaitOutput("Following");
            Product.Running standby = out.product.start("run", "r.yaml");
            standby.awaitOutput("Standing by");

            Signals.freeze(frozen.process());
            // It has taken over, and waits for the slot.
            standby.awaitOutput("is active for PID");
            Signals.thaw(frozen.process());
            frozen.awaitOutput("Standing by");
            standby.awaitOutput("Following");

            bank.stop();
            out.once();
            frozen.stop();
            standby.stop();
            assertEachChangeOnce(out);
        }
    }

    @Test
    void aWriterAndAReaderOutliveOneOfThreeBrokers() {
        try (KafkaBroker first = KafkaBroker.start(Map.of(
                        "default.replication.factor", "3",
                        "min.insync.replicas", "2",
                        "transaction.state.log.replication.factor", "3",
                        "transaction.state.log.min.isr", "2",
                        "broker.heartbeat.interval.ms", "500",
                        "broker.session.timeout.ms", "4000"));
                KafkaBroker second = first.another();
                KafkaBroker third = first.another();
                Published out = new Published(folder, Engine.POSTGRESQL, first);
                TestDatabase copy = Engine.POSTGRESQL.target();
                Bank bank = new Bank(out.source, SEED, 1_000, WHOLE_ROWS)) {
            out.describe("?partitions=3", "");
            out.product.write("copy.yaml", "source: " + first.address(out.prefix) + "\ntarget: " + copy.address());
            Product.Running reader = out.product.start("run", "copy.yaml");
            reader.awaitOutput("has no topic");
            Product.Running writer = out.product.start("run", "r.yaml");
            reader.awaitOutput("Following 3 tables");

            for (KafkaBroker victim : List.of(second, third)) {
                victim.crash();
                out.once();
                victim.start();
            }

            bank.stop();
            out.once();
            writer.stop();
            out.must("run", "copy.yaml", "--once");
            assertThat(reader.stop()).doesNotContain("Compensated");
            assertEachChangeOnce(out);
            bank.assertCopiedTo(copy);
        }
    }

    @Test
    void aRunningProcessIsPausedRefreshedAndDropped() {
        try (Published out = new Published(folder, Engine.POSTGRESQL)) {
            out.source.sql("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
            Product.Running running = out.product.start("run", "r.yaml");
            running.awaitOutput("Following");
            out.must("refresh", "r.yaml", "--all");
            out.must("pause", "r.yaml");
            out.source.sql("INSERT INTO t VALUES (2)");
            assertThat(out.must("status", "r.yaml")).contains("paused");
            assertThat(out.events("t")).map(Published.Event::op).containsExactly("r", "t", "r");
            out.must("resume", "r.yaml");
            Eventually.holds(
                    () -> assertThat(out.events("t")).map(Published.Event::op).containsExactly("r", "t", "r", "c"));
            out.must("drop", "r.yaml");
            assertThat(running.awaitExit(1)).contains("dropped");
        }
    }

    /** The clients wait for a topic that stays away, and for a partition that a broker's new one lacks, and go on in one that has both. */
    @ParameterizedTest
    @CsvSource({"false, 1, true", "true, 1, true", "true, 2, true", "true, 1, false"})
    void aDeletedControlTopicStopsTheRun(String createsTopics, String partitions, boolean busy) {
        try (KafkaBroker broker = KafkaBroker.start(
                        Map.of("auto.create.topics.enable", createsTopics, "num.partitions", partitions));
                Published out = new Published(folder, Engine.POSTGRESQL, broker);
                Bank bank = new Bank(out.source, SEED, 1_000, WHOLE_ROWS)) {
            String topic = "__millrace." + out.prefix + ".r";
            Product.Running running = out.product.start("run", "r.yaml");
            running.awaitOutput("Following");
            if (!busy) {
                bank.stop();
                out.once();
            }
            out.deleteTopic(topic);
            assertThat(running.awaitExit(1))
                    .containsOnlyOnce("the topic " + topic + " keeps the replication's state, and was deleted");
            assertThat(out.fails())
                    .containsAnyOf("already holds rows", "cleanup.policy=compact", "only a part of its state");
        }
    }

    @Test
    void aLoadMayOutlastTheTimeOutAndATransactionStopsAtIt() {
        try (KafkaBroker broker = KafkaBroker.start(
                        Map.of("transaction.abort.timed.out.transaction.cleanup.interval.ms", "100"));
                Published out = new Published(folder, Engine.POSTGRESQL, broker)) {
            out.product.write("Slow.java", """
                    import millrace.api.*;
                    public class Slow implements ReplicationScript {
                        @Override public void onBeforeExecute(Change change) throws Exception { Thread.sleep(10); }
                    }
                    """);
            out.describe("?transaction.timeout.ms=3000", "script: Slow.java\nqueue: 5");
            out.source.sql("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t SELECT generate_series(1, 500)");
            out.once();
            out.source.sql("INSERT INTO t SELECT generate_series(501, 1000)");

            assertThat(out.fails()).contains("more than its 3000 ms", "raise transaction.timeout.ms");
            assertThat(out.events("t")).hasSize(500);
            out.describe("", "");
            out.once();
            assertThat(out.events("t")).hasSize(1000);
        }
    }

    /** The ledger has no key and is never updated, so one record more or less shows in its counts. */
    private static void assertEachChangeOnce(Published out) {
        Map<Object, List<Integer>> ledger = new TreeMap<>();
        for (Published.Event event : out.events("ledger")) {
            assertThat(event.op()).isIn("r", "c");
            ledger.computeIfAbsent(event.part("after").get("account"), account -> new ArrayList<>())
                    .add((Integer) event.part("after").get("amount"));
        }
        assertThat(ledger.entrySet().stream()
                        .map(each -> each.getKey() + "|" + each.getValue().size() + "|"
                                + each.getValue().stream()
                                        .mapToLong(amount -> amount)
                                        .sum()))
                .containsExactlyElementsOf(
                        out.source.sql("SELECT account, count(*), sum(amount) FROM ledger GROUP BY 1 ORDER BY 1"));
        Map<Object, Map<?, ?>> accounts = new TreeMap<>();
        for (Published.Event event : out.events("accounts")) {
            assertThat(accounts.put(event.part("after").get("id"), event.part("after")))
                    .isEqualTo(event.part("before"));
        }
        assertThat(accounts.values().stream().map(row -> row.get("id") + "|" + row.get("balance")))
                .containsExactlyElementsOf(out.source.sql("SELECT id, balance FROM accounts ORDER BY id"));
    }
}
