package millrace.web.watch;

import static java.time.Instant.ofEpochSecond;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FiguresTest {
    @Test
    void aRateNeedsTwoCountsInARowThatDoNotFall() {
        Trend trend = new Trend();
        Long[] counts = {1_000L, 1_100L, null, 1_200L, 10L, 11L};
        for (int place = 0; place < counts.length; place++) {
            trend.add(ofEpochSecond(2L * place), 0.0, counts[place]);
        }
        assertThat(trend.points())
                .extracting(Trend.Point::changesPerSecond)
                .containsExactly(null, 50.0, null, null, null, 0.5);
    }

    @Test
    void aTrendIsBoundedAndInOrderWhateverTheClockDoes() {
        Trend trend = new Trend();
        for (long second = 0; second < 2_000; second++) {
            trend.add(ofEpochSecond(second), 0.0, second);
        }
        assertThat(trend.points()).hasSize(901);
        trend.add(ofEpochSecond(1_500), 0.0, 2_000L);
        assertThat(trend.points()).extracting(Trend.Point::time).isSorted().doesNotHaveDuplicates();
        assertThat(trend.changesPerSecond()).isNull();
    }

    @Test
    void timeLeftIsGivenOnlyWhileTheEstimateHolds() {
        assertThat(LoadProgress.of(250, 1_000, 10)).isEqualTo(new LoadProgress(250, 1_000, 30L));
        assertThat(LoadProgress.of(0, 1_000, 10).secondsLeft()).isNull();
        assertThat(LoadProgress.of(1_200, 1_000, 10)).isEqualTo(new LoadProgress(1_200, 1_200, null));
        assertThat(LoadProgress.of(1, 2, 5).plus(LoadProgress.of(1, 4, 5))).isEqualTo(new LoadProgress(2, 6, 15L));
    }
}
