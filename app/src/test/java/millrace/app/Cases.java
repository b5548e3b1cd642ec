package millrace.app;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import millrace.testkit.CasePlayer;
import millrace.testkit.Postgres;
import org.junit.jupiter.api.DynamicTest;

/** The files under {@code cases}, as tests. {@code -Dcases=TEXT} picks those whose path holds the text. */
final class Cases {
    private static final Path FOLDER = Path.of("src/test/resources/cases");

    private Cases() {}

    static List<DynamicTest> of(Path scratch, String containing, Postgres source, Postgres target) throws IOException {
        try (Stream<Path> files = Files.walk(FOLDER)) {
            return files.map(file -> FOLDER.relativize(file).toString())
                    .filter(name -> name.endsWith(".case")
                            && name.contains(containing)
                            && name.contains(System.getProperty("cases", "")))
                    .sorted()
                    .map(name -> DynamicTest.dynamicTest(name, () -> play(scratch, name, source, target)))
                    .toList();
        }
    }

    private static void play(Path scratch, String name, Postgres source, Postgres target) throws IOException {
        try (CasePlayer player =
                new CasePlayer(Files.createTempDirectory(scratch, "case"), source.source(), target.target())) {
            player.play(Files.readString(FOLDER.resolve(name)));
        } catch (AssertionError e) {
            throw new AssertionError(name + ", " + e.getMessage(), e);
        }
    }
}
