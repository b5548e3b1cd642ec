package millrace.api.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class PortableTest {
    private static final Portable TYPE = new Portable(ValueType.TEXT);

    @Test
    void everyValueComesBackAsItWas() {
        Random random = new Random(1);
        for (int round = 0; round < 2_000; round++) {
            byte[] bytes = new byte[random.nextInt(1, 40)];
            random.nextBytes(bytes);
            LocalDateTime time = Portable.time(random.nextLong() >> 4).plusNanos(random.nextInt(1_000));
            for (Object value : List.of(
                    random.nextLong(),
                    random.nextBoolean(),
                    bytes,
                    new String(bytes, UTF_8),
                    new Irregular("0000-00-00"),
                    Double.longBitsToDouble(random.nextLong()),
                    Float.intBitsToFloat(random.nextInt()),
                    new BigDecimal(new BigInteger(bytes), random.nextInt(-50, 50)),
                    time,
                    time.toLocalDate(),
                    time.atOffset(ZoneOffset.UTC),
                    Duration.ofNanos(random.nextLong()),
                    new UUID(random.nextLong(), random.nextLong()))) {
                Bytes cell = new Bytes(0);
                Portable.write(cell, value);
                assertThat(TYPE.read(cell.array(), Row.HEADER, cell.size() - Row.HEADER))
                        .isEqualTo(value);
            }
        }
    }

    @Test
    void sequencesCompareAsTheirBytesDo() {
        Random random = new Random(1);
        for (int round = 0; round < 2_000; round++) {
            Sequence one = new Sequence(random.nextLong(), random.nextInt(-1, 2));
            Sequence other = new Sequence(random.nextBoolean() ? one.high() : random.nextLong(), random.nextLong());
            assertThat(one.isAfter(other)).isEqualTo(Arrays.compareUnsigned(one.bytes(), other.bytes()) > 0);
            assertThat(new BigInteger(1, one.previous().bytes()).add(BigInteger.ONE))
                    .isEqualTo(new BigInteger(1, one.bytes()));
        }
    }
}
