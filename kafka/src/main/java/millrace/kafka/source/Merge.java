package millrace.kafka.source;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.kafka.source.envelope.EnvelopeReader;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Puts the partitions of one topic back into the order in which their records were produced. A key stays in its partition, but a
 * truncation, a change of key and a new partition all cross them.
 *
 * <p>The oldest record in hand, by its {@link Moment}, goes first, unless another partition may still have an older one. A partition with nothing in hand has
 * none if it has been read up to an end that was asked for after that record came.
 */
final class Merge {
    /** A partition with this much in hand is not read further. */
    private static final int LANE_BYTES = 1 << 20;

    final Compaction compaction;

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

        boolean begun;

        /** The offset after the last record, and the time before which none after it can have been lost. */
        long next;

        long sinceNanos;

        Lane(TopicPartition partition, String connector, Place from) {
            this.next = from.offset(partition.partition());
            this.sinceNanos = Math.max(from.begunNanos(), from.latest().nanos());
            this.partition = partition;
            this.reader = new EnvelopeReader(connector);
        }
    }

    Merge(List<TopicPartition> partitions, Place from, String connector, Records records, Brokers brokers) {
        this.records = records;
        this.brokers = brokers;
        this.compaction = new Compaction(from, brokers);
        partitions.forEach(partition -> lanes.put(partition.partition(), new Lane(partition, connector, from)));
        offsets =
                new Long[Math.max(from.offsets().size(), lanes.keySet().stream().reduce(0, Math::max) + 1)];
        Arrays.setAll(offsets, from::offset);
    }

    /** The tombstone that follows a delete says nothing new. Any other is all that compaction has left of one. */
    void add(ConsumerRecord<byte[], byte[]> record) {
        Lane lane = requireNonNull(lanes.get(record.partition()));
        reach(lane, record.offset());
        lane.next = record.offset() + 1;
        boolean first = !lane.begun;
        lane.begun = true;
        if (record.value() == null
                && (first ? followsItsDelete(record, lane) : Arrays.equals(record.key(), lane.deleted))) {
            return;
        }
        Entry entry = Entry.read(record, lane.reader);
        lane.deleted = entry.deletes() ? record.key() : null;
        lane.waiting.add(entry);
        lane.bytes += entry.bytes();
        lane.sinceNanos = Math.max(lane.sinceNanos, entry.nanos());
    }

    /** An earlier reading may have ended between the two. */
    private boolean followsItsDelete(ConsumerRecord<byte[], byte[]> tombstone, Lane lane) {
        long before = tombstone.offset() - 1;
        if (before
                < requireNonNull(
                        brokers.topics().starts(List.of(lane.partition)).get(lane.partition))) {
            return false;
        }
        Map<TopicPartition, Long> found = brokers.browse(
                Map.of(lane.partition, before),
                record -> record.offset() > before
                        || (Arrays.equals(record.key(), tombstone.key())
                                && Entry.read(record, lane.reader).deletes()));
        return requireNonNull(found.get(lane.partition)) == before;
    }

    private long reach(Lane lane, long offset) {
        if (offset - lane.next >= Compaction.LEAP) {
            compaction.judge(lane.partition, lane.next, offset, lane.sinceNanos);
            lane.next = offset;
        }
        return offset;
    }

    /** The record whose turn it is, which stays until it is {@linkplain #pass passed}. */
    @Nullable
    Entry peek() {
        Lane first = null;
        boolean allInHand = true;
        for (Lane lane : lanes.values()) {
            if (lane.waiting.isEmpty()) {
                allInHand = false;
            } else if (first == null || isProducedBefore(lane.waiting.element(), first.waiting.element())) {
                first = lane;
            }
        }
        if (first != null && lanes.size() > 1 && !first.waiting.element().rekeyed()) {
            first = loggedFirst(first);
        }
        return first != null && (allInHand || isOldest(first)) ? first.waiting.element() : null;
    }

    /** A clock of milliseconds gives both halves of a change of key one time. */
    private static boolean isProducedBefore(Entry one, Entry other) {
        return one.nanos() < other.nanos() || (one.nanos() == other.nanos() && one.beginsRekeying());
    }

    /** The halves of a change of key go by the clock alone, which keeps them together. */
    private Lane loggedFirst(Lane producedFirst) {
        Lane first = producedFirst;
        for (Lane lane : lanes.values()) {
            Entry entry = lane.waiting.peek();
            if (entry != null
                    && !entry.rekeyed()
                    && entry.moment().isLoggedBefore(first.waiting.element().moment())) {
                first = lane;
            }
        }
        return first;
    }

    private boolean isOldest(Lane first) {
        if (first.waiting.element().spot().offset() >= first.readThen) {
            Map<TopicPartition, Long> ends = brokers.topics()
                    .ends(
                            lanes.values().stream().map(lane -> lane.partition).toList(),
                            IsolationLevel.READ_UNCOMMITTED);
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
                    ? reach(lane, records.position(lane.partition))
                    : lane.waiting.element().spot().offset();
        }
        return List.of(offsets);
    }

    void addFull(Set<TopicPartition> full) {
        lanes.values().stream().filter(lane -> lane.bytes >= LANE_BYTES).forEach(lane -> full.add(lane.partition));
    }
}
