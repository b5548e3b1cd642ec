package millrace.kafka.source;

import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** One partition's committed records, from a consumer that someone else runs. */
public interface Relay {
    /** Drops all that it holds. The next record is the first at or after this offset. */
    void seek(long offset);

    /** Those that it has, or that come within this time. */
    List<ConsumerRecord<byte[], byte[]>> take(Duration patience);

    /** All before this offset is durable at the target. */
    void acknowledge(long offset);
}
