package millrace.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class MarkdownTableTest {
    private final Results results = new Results();

    @Test
    void dividesEachPeersTimeByOursAndAveragesOnlyTheRowsThatBothFinished() {
        results.add("a", "us", new Outcome.Measured(1, OptionalLong.of(100 << 20)));
        results.add("a", "peer", time(2));
        results.add("b", "us", time(2));
        results.add("b", "peer", time(16));
        results.add("c", "us", time(4));
        results.add("c", "peer", new Outcome.Failed("unequal"));

        assertThat(render()).isEqualTo("""
                ## Race

                |                | us, s |       peer, s |      peer / us |      us, MiB | peer, MiB |
                | -------------- | ----: | ------------: | -------------: | -----------: | --------: |
                | a              |  1.00 |          2.00 |          2.00x |          100 |         - |
                | b              |  2.00 |         16.00 |          8.00x |            - |         - |
                | c              |  4.00 |       unequal |              - |            - |         - |
                | geometric mean |  2.00 | 5.66 (2 of 3) | 4.00x (2 of 3) | 100 (1 of 3) |         - |
                """);
    }

    @Test
    void hasNoRatiosWithoutUsAndNoMeanOfOneRow() {
        results.add("a", "peer", time(2));

        assertThat(render()).contains("2.00").doesNotContain("/", "mean");
    }

    private String render() {
        return new MarkdownTable(new Heading("Race", "s", true), results, "us").render();
    }

    private static Outcome time(double seconds) {
        return new Outcome.Measured(seconds, OptionalLong.empty());
    }
}
