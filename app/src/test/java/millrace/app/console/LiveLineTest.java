package millrace.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import millrace.engine.report.Gauge;
import millrace.engine.report.Reporter;
import org.junit.jupiter.api.Test;

class LiveLineTest {
    private long seconds;
    private final LiveLine line = new LiveLine("shop", () -> Instant.ofEpochSecond(seconds), () -> {});

    @Test
    void aLoadShowsItsTimeLeft() {
        line.enter(Gauge.State.SETTING_UP);
        try (Reporter.Meter meter = line.meter("Loaded", 4_000)) {
            meter.add(1_000);
            seconds = 5;
            assertThat(line.text(6)).isEqualTo("shop    loading      Loaded 1,000 of about 4,000 rows, 15 s left");
        }
        assertThat(line.text(4)).isEqualTo("shop  setting up");
    }

    @Test
    void theLagGrowsWhileAUnitIsHeldUpAndCountsOutlastAStream() {
        line.follow(() -> 1_000);
        line.follow(() -> 4_000);
        line.time(1_000_000, () -> {
            seconds = 10;
            assertThat(line.text(4)).isEqualTo("shop  following    5,000 changes  500/s  lag 9.0 s");
        });
        seconds = 20;
        assertThat(line.text(4)).endsWith("5,000 changes  idle");
    }
}
