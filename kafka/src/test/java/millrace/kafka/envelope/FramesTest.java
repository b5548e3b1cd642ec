package millrace.kafka.envelope;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class FramesTest {
    @Test
    void aReusedFrameEqualsAFreshOneAndOutlastsThoseOfOtherPreambles() {
        Random random = new Random(1);
        Frames frames = new Frames();
        byte[][] preambles = {bytes(random, 40), bytes(random, 40), bytes(random, 300), bytes(random, 16_000)};
        for (int round = 0; round < 5_000; round++) {
            int first = random.nextInt(preambles.length);
            byte[] ofKey = preambles[first];
            byte[] ofValue = preambles[(first + random.nextInt(1, preambles.length)) % preambles.length];
            byte[] key = bytes(random, random.nextInt(600));
            byte[] value = bytes(random, random.nextInt(600));
            byte[] framedKey = frames.reused(ofKey, key);
            assertThat(frames.reused(ofValue, value)).isEqualTo(Frames.fresh(ofValue, value));
            assertThat(framedKey).isEqualTo(Frames.fresh(ofKey, key));
        }
    }

    private static byte[] bytes(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
