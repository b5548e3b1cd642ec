package millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import millrace.app.console.Console;
import millrace.testkit.Eventually;
import millrace.testkit.Postgres;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commands write for a terminal, a log collector and a shell. */
class OutputTest {
    private static final String ITEMS = "CREATE TABLE items (id int PRIMARY KEY); INSERT INTO items VALUES (1)";

    private final ByteArrayOutputStream output = new ByteArrayOutputStream();

    @TempDir
    Path folder;

    @Test
    void aTerminalHasALiveLineUntilTheRunEnds() {
        try (TestDatabase source = Postgres.NEWEST.source();
                TestDatabase target = Postgres.NEWEST.target();
                Product product = new Product(folder, source.address(), target.address())) {
            source.sql(ITEMS);
            product.addJavaOption("-Dmillrace.terminal=true");
            Product.Running running = product.start("run", "r.yaml");
            running.awaitOutput("Following");
            source.sql("INSERT INTO items VALUES (2), (3)");
            Eventually.holds(() -> assertThat(running.output()).containsPattern("r  following +2 changes"));
            assertThat(running.stop()).endsWith("\r\033[J");
        }
    }

    @Test
    void eachJsonLineIsOneObjectEvenOnATerminal() throws IOException {
        try (TestDatabase source = Postgres.NEWEST.source();
                TestDatabase target = Postgres.NEWEST.target()) {
            source.sql(ITEMS);
            String[] once = {"run", source.address(), target.address(), "--once", "--log-format", "json", "--name=a"};
            assertThat(run(once)).isZero();
            once[once.length - 1] = "--name=b";
            assertThat(run(once)).isOne();
        }
        List<String> lines = output.toString(UTF_8).lines().toList();
        for (String line : lines) {
            assertThat(Instant.parse((String) JSON.std.mapFrom(line).get("time")))
                    .isAfter(Instant.EPOCH);
        }
        assertThat(JSON.std.mapFrom(lines.get(0))).containsAllEntriesOf(Map.of("level", "info", "replication", "a"));
        Map<String, Object> last = JSON.std.mapFrom(lines.get(lines.size() - 1));
        assertThat(last).containsAllEntriesOf(Map.of("level", "error", "replication", "b"));
        assertThat((String) last.get("message")).contains("\n  Remedy: ");
    }

    @Test
    void bashCompletesCommandsAndOptions() throws IOException {
        assertThat(run("completion")).isZero();
        Path script = Files.write(folder.resolve("completion"), output.toByteArray());
        assertThat(completions(script, "millrace ver")).contains("verify");
        assertThat(completions(script, "millrace run --on")).contains("--once");
        assertThat(completions(script, "millrace run --log-format j")).contains("json");
    }

    private static String completions(Path script, String typed) throws IOException {
        String complete = """
                source "$0"; COMP_LINE=$1; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                _complete_millrace; echo "${COMPREPLY[@]}"
                """;
        Process bash = new ProcessBuilder("bash", "-c", complete, script.toString(), typed).start();
        return new String(bash.getInputStream().readAllBytes(), UTF_8);
    }

    private int run(String... arguments) {
        PrintStream printer = new PrintStream(output, true, UTF_8);
        return Main.run(new Console(printer, printer, true), arguments);
    }
}
