package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import millrace.testkit.Breadth;
import org.junit.jupiter.api.Test;

/** Topics as a source while the broker compacts them. */
@Breadth.OnlyWithAll
class KafkaCompactionTest extends FromTopics {
    @Test
    void aDeleteThatMayBeGoneStopsTheRun() {
        orders.insert("1|'a'").insert("2|'b'").compacting(Duration.ofMillis(1));
        once();
        orders.delete("1|null").awaitCompaction(2, 4, "2|'c'");

        assertThat(fails("run", "r.yaml", "--once")).contains(orders.name, "delete.retention.ms", "refresh");

        orders.compacting(Duration.ofDays(1));
        must("refresh", "r.yaml", "orders");
        assertThat(orders()).containsExactly("2|c");
    }

    @Test
    void aReaderThatIsInTimeGoesOn() {
        orders.insert("1|'a'").insert("2|'b'").compacting(Duration.ofDays(1));
        once();
        orders.update("2|'c'").delete("1|null").awaitCompaction(2, 4, "2|'d'");

        once();

        assertThat(orders()).containsExactly("2|d");
    }

    @Test
    void anAbortedTransactionIsNoLoss() {
        orders.insert("1|'a'").compacting(Duration.ofMillis(1));
        once();
        orders.configure(Map.of("segment.ms", "600000"));
        kafka.aborting(() -> orders.insert("2|'b'").insert("3|'c'"));
        orders.insert("4|'d'");

        once();

        assertThat(orders()).containsExactly("1|a", "4|d");
    }

    @Test
    void anUnsentValueWhoseLastChangeMayBeGoneStopsTheRun() {
        orders.insert("1|'old'").insert("2|'b'").compacting(Duration.ofDays(1));
        once();
        orders.update("2|'c'").update("1|'new'").update("1|" + UNSENT).awaitCompaction(2, 4, "2|'d'");

        assertThat(fails("run", "r.yaml", "--once")).contains("at offset 4", "compaction");
        assertThat(fails("run", "r.yaml", "--once")).contains("at offset 4", "compaction");
    }
}
