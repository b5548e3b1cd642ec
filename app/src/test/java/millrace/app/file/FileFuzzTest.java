package millrace.app.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import millrace.app.Manual;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damage that leaves a file YAML, and so reaches the reader of each key: the manual's examples trade lines, words and values. */
class FileFuzzTest {
    private static final List<Pattern> PARTS = List.of(
            Pattern.compile("(?m)^.+\n"),
            Pattern.compile("[\\w-]+(?=:\\s)"),
            Pattern.compile("(?<=: )(\\[.*?]|\\{[^{}]*}|\".*?\"|[^\\s,{}]+)"));

    /** The keys that no example shows, and values of every wrong form. */
    private static final String ODD = """
            interval: 30s
            priority: high
            queue: 99999999999
            retention: 0d
            prune: no
            script: Hooks.java
            on-error: quarantine
            unfit-values: set-null
            schema-changes: stop
            before-images: true
            parameter: "3:0:"
            threshold: -1
            image-builders: []
            max-percent-threshold: {}
            name: ""
            key: ~
            as: [[a]]
            where: {a: {b: c}}
            group-by: [{}]
            tables: [~]
            target: [sqlite:a.db, {target: stage:sqlite:b.db}]
            target: kafka://broker/shop
            source: "sqlite:\\0"
            stage: stage:jdbc:x
            """;

    @Test
    void givesAReplicationOrAMessageThatNamesTheFile(@TempDir Path folder) throws IOException {
        List<String> examples = Manual.replicationFiles();
        Files.writeString(folder.resolve("target.password"), "tulip");
        Random random = new Random(5);
        int rounds = Integer.getInteger("rounds", 2_000);
        int read = 0;
        for (int round = 0; round < rounds; round++) {
            StringBuilder text = new StringBuilder(any(examples, random));
            for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
                Pattern part = any(PARTS, random);
                List<MatchResult> places = part.matcher(text).results().toList();
                List<String> others = part.matcher(random.nextBoolean() ? ODD : any(examples, random))
                        .results()
                        .map(MatchResult::group)
                        .toList();
                MatchResult place = any(places, random);
                boolean adds = part.equals(PARTS.get(0)) && random.nextBoolean();
                text.replace(place.start(), adds ? place.start() : place.end(), any(others, random));
            }
            try {
                ReplicationFile.read(
                        Files.writeString(folder.resolve("shop.yaml"), text),
                        Map.of("PG_PASSWORD", "tulip", "SOURCE_PASSWORD", "tulip"));
                read++;
            } catch (RuntimeException e) {
                assertThat(e)
                        .as(text.toString())
                        .isInstanceOf(WrongInputException.class)
                        .hasMessageContaining("shop.yaml")
                        .hasMessageNotContaining("tulip");
            }
        }
        assertThat(read).isBetween(rounds / 20, rounds / 2);
    }

    private static <T> T any(List<T> all, Random random) {
        return all.get(random.nextInt(all.size()));
    }
}
