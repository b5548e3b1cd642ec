package millrace.app.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.Random;
import millrace.engine.setup.Settings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConductKeysTest {
    @TempDir
    Path folder;

    private Settings read(String lines) throws IOException {
        Path file = Files.writeString(
                folder.resolve("r.yaml"),
                "source: postgresql://a/db\ntarget: postgresql://b/db\n" + lines.replace("|", "\n"));
        return ReplicationFile.read(file, Map.of()).targets().get(0).settings();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            schedule: '0 2 * * *'; goes with `mode: refresh`
            mode: refresh|interval: 5s; is for mirroring
            mode: refresh|schedule: '0 25 * * *'; cron expression
            mode: refresh|schedule: '0 0 30 2 *'; ever comes
            mode: refresh|load: none; forbids
            mode: refresh|tables: {t: {kind: ccd}}; made of changes
            interval: 0s; 1s or more
            queue: 0; from 1
            priority: urgent; low, normal, high
            script: hooks.py; Hooks.java
            tables: {t: {where: }}; has no value
            tables: {t: {where: !deleted && open}}; YAML
            tables: {t: {where: !deleted || open}}; in quotes
            """)
    void whatCannotWorkIsRefusedAtItsLine(String lines, String words) {
        assertThatThrownBy(() -> read(lines.replace("||", "or")))
                .hasMessageContaining(", line ")
                .hasMessageContaining(words);
    }

    @ParameterizedTest
    @CsvSource({
        "0 2 * * *, 2024-03-30T01:00:00Z",
        "30 9 * * MON, 2024-04-01T07:30:00Z",
        "*/20 * * * * *, 2024-03-29T12:00:20Z",
        "@daily, 2024-03-29T23:00:00Z"
    })
    void aScheduleIsInLocalTime(String cron, Instant next) {
        assertThat(Schedule.parse(cron, ZoneId.of("Europe/Berlin")).first(Instant.parse("2024-03-29T12:00:00.5Z")))
                .isEqualTo(next);
    }

    @Test
    void aScriptThatIsNamedTwiceIsOneAndIsNotCompiledYet() throws IOException {
        assertThat(read("script: A.java|tables: {t: {script: ./A.java}, u: {script: b.jar#x.B}}")
                        .scripts()
                        .all())
                .hasSize(2);
    }

    @Test
    void damagedKeysAreReadOrRefused() throws IOException {
        Random random = new Random(11);
        String sound =
                "mode: refresh|schedule: '0 2 * * 1-5'|queue: 10|script: a.jar#B|tables: {t: {where: a, exclude: [b], computed: {c: d}}}";
        for (int round = 0; round < 500; round++) {
            int cut = random.nextInt(sound.length());
            try {
                assertThat(read(sound.substring(0, cut) + (char) (' ' + random.nextInt(95)) + sound.substring(cut + 1)))
                        .isNotNull();
            } catch (WrongInputException e) {
                assertThat(e).hasMessageContaining("r.yaml");
            }
        }
    }
}
