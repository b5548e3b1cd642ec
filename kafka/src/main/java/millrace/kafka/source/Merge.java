package millrace.kafka.source;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.kafka.source.envelope.Envelope;
import millrace.kafka.source.envelope.EnvelopeReader;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Puts the partitions of one topic back into the order in which their records were produced. A key stays in its partition, but a
 * truncation, a change of key and a new partition all cross them.
 *
 * <p>The oldest record in hand goes first, unless another partition may still have an older one. A partition with nothing in hand has
 * none if it has been read up to an end that was asked for after that record came.
 */
final class Merge {
    /** A partition with this much in hand is not read further. */
    private static final int LANE_BYTES = 1 << 20;

    private final Map<Integer, Lane> lanes = new LinkedHashMap<>();
    private final Long[] offsets;
    private final Records records;
    private final Brokers brokers;

    private static final class Lane {
        final TopicPartition partition;
        final EnvelopeReader reader;
        final Deque<Entry> waiting = new ArrayDeque<>();
        long bytes;

        /** When the ends were last asked for: this one's, and how far it had been read. */
        long end;

        long readThen;

        /** The key of the last record, if that was a delete. */
        byte @Nullable [] deleted;

        Lane(TopicPartition partition, String connector) {
            this.partition = partition;
            this.reader = new EnvelopeReader(connector);
        }
    }

    Merge(List<TopicPartition> partitions, Place from, String connector, Records records, Brokers brokers) {
        this.records = records;
        this.brokers = brokers;
        partitions.forEach(partition -> lanes.put(partition.partition(), new Lane(partition, connector)));
        offsets =
                new Long[Math.max(from.offsets().size(), lanes.keySet().stream().reduce(0, Math::max) + 1)];
        Arrays.setAll(offsets, from::offset);
    }

    /** The tombstone that follows a delete says nothing new. Any other is all that compaction has left of one. */
    void add(ConsumerRecord<byte[], byte[]> record) {
        Lane lane = requireNonNull(lanes.get(record.partition()));
        if (record.value() == null && Arrays.equals(record.key(), lane.deleted)) {
            return;
        }
        Entry entry = Entry.read(record, lane.reader);
        Envelope content = entry.content();
        lane.deleted = content != null && content.kind() == Envelope.Kind.DELETE ? record.key() : null;
        lane.waiting.add(entry);
        lane.bytes += entry.bytes();
    }

    /** The record whose turn it is, which stays until it is {@linkplain #pass passed}. */
    @Nullable
    Entry peek() {
        Lane first = null;
        boolean allInHand = true;
        for (Lane lane : lanes.values()) {
            if (lane.waiting.isEmpty()) {
                allInHand = false;
            } else if (first == null
                    || lane.waiting.element().nanos() < first.waiting.element().nanos()) {
                first = lane;
            }
        }
        return first != null && (allInHand || isOldest(first)) ? first.waiting.element() : null;
    }

    private boolean isOldest(Lane first) {
        if (first.waiting.element().spot().offset() >= first.readThen) {
            Map<TopicPartition, Long> ends = brokers.ends(
                    lanes.values().stream().map(lane -> lane.partition).toList());
            for (Lane lane : lanes.values()) {
                lane.end = requireNonNull(ends.get(lane.partition));
                lane.readThen = records.position(lane.partition);
            }
        }
        for (Lane lane : lanes.values()) {
            if (lane.waiting.isEmpty() && lane.readThen < lane.end && records.position(lane.partition) < lane.end) {
                return false;
            }
        }
        return true;
    }

    void pass(Entry entry) {
        Lane lane = requireNonNull(lanes.get(entry.spot().partition()));
        lane.bytes -= lane.waiting.remove().bytes();
    }

    /** By partition, the offset of the first record that has not been passed. */
    List<Long> offsets() {
        for (Lane lane : lanes.values()) {
            offsets[lane.partition.partition()] = lane.waiting.isEmpty()
                    ? records.position(lane.partition)
                    : lane.waiting.element().spot().offset();
        }
        return List.of(offsets);
    }

    void addFull(Set<TopicPartition> full) {
        lanes.values().stream().filter(lane -> lane.bytes >= LANE_BYTES).forEach(lane -> full.add(lane.partition));
    }
}
