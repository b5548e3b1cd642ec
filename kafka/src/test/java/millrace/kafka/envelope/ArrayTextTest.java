package millrace.kafka.envelope;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrayTextTest {
    private static final String LETTERS = "a ,\"\\{}NUL";

    @Test
    void whatIsPrintedIsReadBackAndDamageBreaksNothing() {
        Random random = new Random(1);
        for (int round = 0; round < 2_000; round++) {
            List<String> elements = IntStream.range(0, random.nextInt(4))
                    .mapToObj(unused -> random.nextInt(5) == 0 ? null : random.nextInt(9) == 0 ? "NULL" : word(random))
                    .toList();
            String text = elements.stream().map(ArrayTextTest::print).collect(joining(",", "{", "}"));

            assertThat(ArrayText.elements(text)).isEqualTo(elements);
            int cut = random.nextInt(text.length());
            ArrayText.elements(text.substring(0, cut) + word(random) + text.substring(cut + 1));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"{{1},{2}}", "[0:1]={1,2}"})
    void otherDimensionsAreRefused(String text) {
        assertThat(ArrayText.elements(text)).isNull();
    }

    private static String word(Random random) {
        return random.ints(random.nextInt(5), 0, LETTERS.length())
                .mapToObj(at -> LETTERS.substring(at, at + 1))
                .collect(joining());
    }

    private static String print(String element) {
        if (element == null) {
            return "NULL";
        }
        return element.matches("(?!NULL$)\\w+")
                ? element
                : '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
