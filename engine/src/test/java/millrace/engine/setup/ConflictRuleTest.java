package millrace.engine.setup;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConflictRuleTest {
    @ParameterizedTest
    @CsvSource({
        "EARLIEST_WINS, 5300000, 5000000, true",
        "LATEST_WINS, 5000000, 5300000, true",
        "EARLIEST_WINS, 5300000, 4000000, false",
        "LATEST_WINS, 5300000, 6000000, false",
        "EARLIEST_WINS, 5300000, 5200000, false",
        "LATEST_WINS, 5200000, 5300000, false"
    })
    void aWholeSecondTiesWithAnyTimeInIt(ConflictRule rule, long source, long target, boolean sourceWins) {
        assertThat(rule.favoursSource(source, target)).isEqualTo(sourceWins);
    }
}
