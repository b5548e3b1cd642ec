package millrace.kafka.source;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import millrace.kafka.Marks;
import millrace.kafka.source.envelope.Envelope;
import millrace.kafka.source.envelope.EnvelopeReader;
import millrace.kafka.source.envelope.Unreadable;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * A record that has been read, and waits for its turn. One that cannot be read fails only then.
 *
 * @param nanos when it was produced
 * @param rekeyed whether it is one half of a change of key
 * @param gone whether Millrace wrote it, of a row that its source no longer had
 * @param run a hash that changes when its producer is started again, or 0 if that does not say
 */
record Entry(
        Spot spot,
        long nanos,
        int bytes,
        boolean rekeyed,
        boolean gone,
        int run,
        @Nullable Envelope content,
        @Nullable Unreadable failure) {
    private static final int OVERHEAD_BYTES = 256;

    static Entry read(ConsumerRecord<byte[], byte[]> record, EnvelopeReader reader) {
        Spot spot = Spot.of(record);
        long stamped = Math.max(record.timestamp(), 1) * 1_000_000;
        int bytes = weigh(record);
        try {
            boolean gone = record.headers().lastHeader(Marks.HAS_UNSENT) != null;
            Envelope envelope = reader.read(record.key(), record.value(), gone);
            String mark = envelope.kind() == Envelope.Kind.DELETE ? Marks.NEW_KEY : Marks.OLD_KEY;
            Header run = record.headers().lastHeader(Marks.RUN);
            return new Entry(
                    spot,
                    envelope.producedNanos() > 0 ? envelope.producedNanos() : stamped,
                    bytes,
                    record.headers().lastHeader(mark) != null,
                    gone,
                    run == null ? 0 : Arrays.hashCode(run.value()),
                    envelope,
                    null);
        } catch (Unreadable e) {
            return new Entry(spot, stamped, bytes, false, false, 0, null, e);
        }
    }

    static int weigh(ConsumerRecord<?, ?> record) {
        return OVERHEAD_BYTES + Math.max(record.serializedKeySize(), 0) + Math.max(record.serializedValueSize(), 0);
    }

    Moment moment() {
        Envelope.Origin origin = content == null ? null : content.origin();
        return origin == null || origin.logged() == 0
                ? Moment.at(nanos)
                : new Moment(nanos, origin.logged(), origin.epochMicros());
    }

    boolean beginsRekeying() {
        return rekeyed && deletes();
    }

    boolean deletes() {
        return content != null && content.kind() == Envelope.Kind.DELETE;
    }

    /** Not for a tombstone. */
    Envelope.Origin origin() {
        return requireNonNull(envelope().origin());
    }

    Envelope envelope() {
        if (content == null) {
            throw requireNonNull(failure);
        }
        return content;
    }
}
