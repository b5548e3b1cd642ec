package millrace.kafka.envelope;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.OptionalLong;
import millrace.api.data.Bytes;
import millrace.api.data.Position;
import millrace.api.data.Transaction;

/**
 * Writes all that follows the rows in a record. It is constants and numbers, and more members than most rows have, so it does without a
 * generator.
 */
final class Trailer {
    private static final byte[] SOURCE = ascii(",\"source\":{");
    private static final byte[] LOADED = ascii(",\"snapshot\":\"true\",\"txId\":");
    private static final byte[] LOGGED = ascii(",\"snapshot\":\"false\",\"txId\":");
    private static final byte[] LSN = ascii(",\"lsn\":");
    private static final byte[] OP = ascii("},\"transaction\":null,\"op\":\"");
    private static final byte[] AFTER_OP = ascii("\",");
    private static final byte[] MILLIS = ascii("\"ts_ms\":");
    private static final byte[] MICROS = ascii(",\"ts_us\":");
    private static final byte[] NANOS = ascii(",\"ts_ns\":");
    private static final byte[] END = ascii("}}");
    private static final byte[] NULL = ascii("null");

    private final Digits transactionId = new Digits();
    private final Digits place = new Digits();
    private final Times committed = new Times();
    private final Times written = new Times();

    void write(Bytes out, Layout layout, char op, Transaction transaction, long stamp) {
        Position end = transaction.end();
        out.write(SOURCE);
        committed.write(out, transaction.commitEpochMicros() == 0 ? stamp : transaction.commitEpochMicros() * 1_000);
        out.write(layout.source);
        out.write(op == 'r' ? LOADED : LOGGED);
        out.write(end == null ? NULL : transactionId.of(transaction.id()));
        out.write(LSN);
        OptionalLong number = end == null ? OptionalLong.empty() : end.asNumber();
        out.write(number.isEmpty() ? NULL : place.of(number.getAsLong()));
        out.write(OP);
        out.writeByte(op);
        out.write(AFTER_OP);
        written.write(out, stamp);
        out.write(END);
    }

    private static byte[] ascii(String text) {
        return text.getBytes(US_ASCII);
    }

    /** One time in its three units. */
    private static final class Times {
        private final Digits millis = new Digits();
        private final Digits micros = new Digits();
        private final Digits nanos = new Digits();

        void write(Bytes out, long epochNanos) {
            out.write(MILLIS);
            out.write(millis.of(epochNanos / 1_000_000));
            out.write(MICROS);
            out.write(micros.of(epochNanos / 1_000));
            out.write(NANOS);
            out.write(nanos.of(epochNanos));
        }
    }

    /** A number that is often the same as in the record before. */
    private static final class Digits {
        private long number;
        private byte[] text = ascii("0");

        byte[] of(long next) {
            if (next != number) {
                number = next;
                text = ascii(Long.toString(next));
            }
            return text;
        }
    }
}
