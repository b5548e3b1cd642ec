package millrace.api.data;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;

/**
 * The 16 bytes by which a history's rows are ordered. In Millrace's own, the first half is a clock in microseconds that follows
 * the source's commit times and never repeats or goes back.
 */
public record Sequence(long high, long low) implements Comparable<Sequence> {
    public static final int BYTES = 2 * Long.BYTES;
    public static final Sequence ZERO = new Sequence(0, 0);
    public static final ValueType TYPE = ValueType.binary(BYTES);

    public static Sequence of(byte[] bytes) {
        if (bytes.length != BYTES) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "a sequence in the stage has " + bytes.length + " bytes",
                    "give each ibmsnap_commitseq, ibmsnap_intentseq and synchpoint exactly 16"));
        }
        return new Sequence(Bytes.readLong(bytes, 0), Bytes.readLong(bytes, Long.BYTES));
    }

    public byte[] bytes() {
        return ByteBuffer.allocate(BYTES).putLong(high).putLong(low).array();
    }

    /** The one just before it. */
    public Sequence previous() {
        return new Sequence(low == 0 ? high - 1 : high, low - 1);
    }

    public boolean isAfter(Sequence other) {
        return compareTo(other) > 0;
    }

    public Sequence max(Sequence other) {
        return isAfter(other) ? this : other;
    }

    public Sequence min(Sequence other) {
        return isAfter(other) ? other : this;
    }

    @Override
    public int compareTo(Sequence other) {
        return high != other.high ? Long.compareUnsigned(high, other.high) : Long.compareUnsigned(low, other.low);
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(bytes());
    }
}
