package millrace.api.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;

class IsoTextTest {
    @Test
    void printsAnInstantAsTheJdkDoes() {
        Random random = new Random(1);
        long first = Instant.parse("0000-01-01T00:00:00Z").getEpochSecond();
        long last = Instant.parse("9999-12-31T23:59:59Z").getEpochSecond();
        for (int round = 0; round < 5_000; round++) {
            Instant time = Instant.ofEpochSecond(
                    random.nextLong(first, last), random.nextInt(1_000_000_000) >> random.nextInt(32));
            int digits = random.nextInt(10);
            assertThat(IsoText.instant(LocalDateTime.ofInstant(time, ZoneOffset.UTC), digits))
                    .isEqualTo(new DateTimeFormatterBuilder()
                            .appendInstant(digits)
                            .toFormatter(Locale.ROOT)
                            .format(time));
        }
    }
}
