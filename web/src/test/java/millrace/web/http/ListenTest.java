package millrace.web.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ListenTest {
    @ParameterizedTest
    @CsvSource({
        "80, 127.0.0.1:80",
        ":80, 127.0.0.1:80",
        "0.0.0.0:0, 0.0.0.0:0",
        "[::1]:65535, [::1]:65535",
        "db-1.lan:9, db-1.lan:9"
    })
    void leavesLoopbackOnlyForAHostThatIsNamed(String text, String meant) {
        assertThat(Listen.parse(text)).hasToString(meant);
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "0.0.0.0", "host:", "65536", "-1", "::1:80", "http://host:80"})
    void saysWhatToWrite(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Listen.parse(text))
                .withMessageContaining("HOST:PORT");
    }

    @Test
    void readsBackOrRefusesRandomText() {
        Random random = new Random(1);
        String letters = "[]::..01979af- ";
        for (int round = 0; round < 5_000; round++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(12), 0, letters.length()).forEach(at -> text.append(letters.charAt(at)));
            Listen listen;
            try {
                listen = Listen.parse(text.toString());
            } catch (IllegalArgumentException e) {
                assertThat(e).hasMessageContaining("HOST:PORT");
                continue;
            }
            assertThat(Listen.parse(listen.toString())).isEqualTo(listen);
        }
    }
}
