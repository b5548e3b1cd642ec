package millrace.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ParcelQueueTest {
    @Test
    void isBoundedByBytesButNeverRefusesOneLargeParcelForEver() {
        ParcelQueue queue = new ParcelQueue(100, Integer.MAX_VALUE);
        assertThat(queue.offer(parcel(60), Duration.ZERO)).isTrue();
        assertThat(queue.offer(parcel(40), Duration.ZERO)).isTrue();
        assertThat(queue.offer(parcel(1), Duration.ZERO)).isFalse();
        assertThat(queue.poll(Duration.ZERO)).isEqualTo(parcel(60));
        assertThat(queue.offer(parcel(1_000), Duration.ZERO)).isFalse();
        assertThat(queue.poll(Duration.ZERO)).isEqualTo(parcel(40));
        assertThat(queue.offer(parcel(1_000), Duration.ZERO)).isTrue();
    }

    @Test
    void deliversWhatItHoldsAfterItsEnd() {
        ParcelQueue queue = new ParcelQueue(100, Integer.MAX_VALUE);
        queue.offer(parcel(1), Duration.ZERO);
        queue.end();
        assertThat(queue.isExhausted()).isFalse();
        assertThat(queue.poll(Duration.ofDays(1))).isEqualTo(parcel(1));
        assertThat(queue.poll(Duration.ofDays(1))).isNull();
        assertThat(queue.isExhausted()).isTrue();
    }

    private static Parcel parcel(long bytes) {
        return new Parcel(List.of(), bytes, false);
    }
}
