package millrace.kafka.envelope;

import java.util.Arrays;

/**
 * Puts a preamble, which holds a schema, before a payload. The schema is most of a record, and a new array for each would be most of all
 * that is allocated. One thread at a time uses it.
 */
public final class Frames {
    private static final int SLOTS = 512;
    private static final int MOST_KEPT_BYTES = 16 << 10;

    private final byte[][] preambles = new byte[SLOTS][];
    private final byte[][] frames = new byte[SLOTS][];

    public static byte[] fresh(byte[] preamble, byte[] payload) {
        return filled(Arrays.copyOf(preamble, preamble.length + payload.length), payload);
    }

    /** The result holds only until the next call with the same preamble. */
    public byte[] reused(byte[] preamble, byte[] payload) {
        int length = preamble.length + payload.length;
        int slot = (System.identityHashCode(preamble) + length) & (SLOTS - 1);
        if (preambles[slot] == preamble && frames[slot].length == length) {
            return filled(frames[slot], payload);
        }
        byte[] frame = fresh(preamble, payload);
        if (length <= MOST_KEPT_BYTES) {
            preambles[slot] = preamble;
            frames[slot] = frame;
        }
        return frame;
    }

    private static byte[] filled(byte[] frame, byte[] payload) {
        System.arraycopy(payload, 0, frame, frame.length - payload.length, payload.length);
        return frame;
    }
}
