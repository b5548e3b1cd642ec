package millrace.kafka.source;

import millrace.api.connector.Problem;
import millrace.kafka.source.envelope.Unreadable;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Where a record is. It prints as an address's options name it. */
record Spot(String topic, int partition, long offset) {
    static Spot of(ConsumerRecord<?, ?> record) {
        return new Spot(record.topic(), record.partition(), record.offset());
    }

    Problem problem(Unreadable why) {
        return new Problem(
                null,
                "the record in topic " + topic + ", partition " + partition + ", at offset " + offset
                        + " cannot be applied: " + why.getMessage(),
                why.remedy());
    }

    @Override
    public String toString() {
        return topic + ":" + partition + ":" + offset;
    }
}
