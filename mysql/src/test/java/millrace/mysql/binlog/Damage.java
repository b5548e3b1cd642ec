package millrace.mysql.binlog;

import java.util.Arrays;
import java.util.Random;

/** Seeded damage, with a liking for the bytes that make a length huge, negative or empty. */
final class Damage {
    private static final int[] EXTREMES = {0, 1, 0x7F, 0x80, 0xFC, 0xFD, 0xFE, 0xFF};

    private Damage() {}

    /** A copy that may be cut short, though not below so many bytes, with a few runs of other bytes. */
    static byte[] of(byte[] whole, int leastBytes, Random random) {
        byte[] damaged = Arrays.copyOf(
                whole, random.nextInt(6) == 0 ? random.nextInt(leastBytes, whole.length + 1) : whole.length);
        for (int runs = damaged.length == 0 ? 0 : random.nextInt(1, 4); runs > 0; runs--) {
            int from = random.nextInt(damaged.length);
            int to = Math.min(damaged.length, from + (random.nextBoolean() ? 1 : random.nextInt(1, 10)));
            Arrays.fill(damaged, from, to, (byte)
                    (random.nextBoolean() ? random.nextInt(256) : EXTREMES[random.nextInt(EXTREMES.length)]));
        }
        return damaged;
    }
}
