package millrace.app.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import millrace.api.connector.Address;
import millrace.api.data.Operation;
import millrace.api.data.TableName;
import millrace.engine.plan.Strategy;
import millrace.engine.setup.Settings;
import millrace.engine.write.ApplySettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplicationFileTest {
    private static final String FILE = """
            # The shop.
            source: postgresql://app:${SECRET}@db1/shop
            target: postgresql://dw:tulip@db2/shop
            load: replace
            load-connections: 2
            tables:
              public.*:
              scratch: {skip: true}
              audit: {key: [event_id], compensate: [update, delete], load: none}
            compensate: [insert]
            apply:
              parameter: "2:500:3"
              max-percent-threshold: 300
            """;

    private static final Map<String, String> ENVIRONMENT = Map.of("SECRET", "tulip%41@ /?#$1\\");

    @TempDir
    Path folder;

    @Test
    void readsTheSameHoweverItWasSaved() throws IOException {
        for (byte[] saved : List.of(
                FILE.getBytes(UTF_8),
                ("\uFEFF" + FILE.replace("\n", " \r\n")).getBytes(UTF_8),
                ("\uFEFF" + FILE).getBytes(StandardCharsets.UTF_16LE),
                FILE.replace("load: replace", "Load: \"REPLACE\"")
                        .replace("load-c", "load_c")
                        .replace("true", "Yes")
                        .getBytes(UTF_8),
                FILE.replace("  public.*:", "- public.*")
                        .replace("  scratch", "- scratch")
                        .replace("  audit", "- audit")
                        .getBytes(UTF_8),
                FILE.replace("\"2:500:3\"", "2:500\n  image_builders: 3")
                        .replace("max-percent-threshold", "TARGET_OPTIMIZER_UOW_MAX_PERCENT_THRESHOLD")
                        .replace("[insert]", "INSERT")
                        .getBytes(UTF_8))) {
            ReplicationSpec spec = read(saved);
            assertThat(spec.name()).isEqualTo("shop");
            assertThat(spec.source().address().password()).isEqualTo(ENVIRONMENT.get("SECRET"));
            assertThat(spec.settings().load()).isEqualTo(Settings.LoadMode.REPLACE);
            assertThat(spec.settings().loadConnections()).isEqualTo(2);
            assertThat(spec.settings().compensate()).containsExactly(Operation.INSERT);
            assertThat(spec.settings().apply())
                    .isEqualTo(new ApplySettings(
                            Strategy.PARALLEL_BY_TABLE, 2, 500, 3, 300, ApplySettings.DEFAULT.unitBytes()));
            assertThat(spec.settings().tables().wants(new TableName("public", "orders"), true))
                    .isTrue();
            assertThat(spec.settings().tables().wants(new TableName("public", "scratch"), true))
                    .isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "target: | traget: | line 3: unknown key `traget`. The nearest is `target`",
                "skip | skipp | line 8: unknown key `skipp`. The nearest is `skip`",
                "replace | always | line 4: `load` is one of auto, replace, none",
                "load-connections: 2 | load: none | line 5: `load` is given twice",
                "connections: 2 | connections: 0 | line 5: `load-connections` is a whole number from 1 to 32",
                "connections: 2 | connections: 1,5 | line 5: `load-connections` is a whole number",
                "300 | 1.000 | line 13: `max-percent-threshold` is a whole number",
                "load: replace | interval: 30 ms | line 4: `interval` is a whole number and one of s, m, h and d",
                "SECRET | file:absent | line 2: cannot read the file absent",
                "SECRET | file:shop.yaml | line 2: the file shop.yaml has to hold the value alone",
                "SECRET | UNSET | line 2: the environment variable UNSET is not set",
                "{SECRET} | {SECRET | line 2: a variable is written ${NAME}",
                "target: p | target:p | this is not valid YAML",
                "target: postgresql | target: postgers | line 3: the address has to start with",
                "target: | #target: | names no target",
                "{skip: true} | skip | line 8: `scratch` needs lines of the form",
                "public.*: | *.log: | not valid YAML",
                "2:500:3 | 2 | line 12: `parameter` is connections:threshold or",
                "2:500:3 | 2:many | line 12: in `parameter`, threshold is a whole number",
                "2:500:3 | 0:500 | line 12: in `parameter`, connections is a whole number from 1 to 64",
                "max-percent-threshold | threshold | line 13: `threshold` is 300, and `parameter` says 500",
                "300 | 99 | line 13: `max-percent-threshold` is a whole number from 100",
                "max-percent-threshold | strategy | line 13: `strategy` is one of serial, group-by-table",
                "[insert] | [upsert] | line 10: `compensate` is one of insert, update, delete",
                "[insert] | ~ | line 10: `compensate` has no value",
                "[event_id] | [] | line 9: `key` names no column",
                "public.*: | public.*: {as: all} | line 7: `as` names one copy, and `public.*` is a pattern",
                "skip: true | rename: {a: } | line 8: `a` needs",
                "skip: true | types: {a: int; DROP TABLE b} | line 8: `a` needs a type as the target",
                "skip: true | types: {a: decimal(12,2)} | in quotes if it has a comma",
                "skip: true | condensed: true | line 8: `condensed` goes with `kind: ccd`",
                "skip: true | kind: base-aggregate | line 8: an aggregate needs `aggregates`",
                "skip: true | kind: change-aggregate, aggregates: {top: max(a)} | line 8: `top` is sum(COLUMN)",
                "{skip: true} | [{}, {kind: ccd}] | line 8: two mappings of `scratch` go to one table",
                "load: replace | retention: 7 | line 4: `retention` is a whole number and one of s, m, h and d",
                "load: replace | stage: sqlite:s.db | line 4: `stage` is for a list of targets",
                "target: postgresql | target: stage:duckdb | line 3: the address has to start with",
                "load: replace | unfit-values: round | line 4: `unfit-values` is one of stop, set-null"
            })
    void namesTheLineAndTheCause(String right, String wrong, String message) {
        assertThatThrownBy(() -> read(FILE.replace(right, wrong).getBytes(UTF_8)))
                .isInstanceOf(WrongInputException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("tulip");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"12_000 | 30 s", "12,000 | 30S", "12 000 | 30 seconds", "+12000 | 30sec"})
    void readsNumbersAndTimesAsPeopleWriteThem(String number, String time) throws IOException {
        ReplicationSpec spec = read((FILE + "queue: " + number + "\nretention: " + time).getBytes(UTF_8));
        assertThat(spec.settings().queue()).isEqualTo(12_000);
        assertThat(spec.pruning().retention()).hasSeconds(30);
    }

    @ParameterizedTest
    @ValueSource(strings = {"p@ss", "p#ss", "100%", "100%beef", "a:b/c?d"})
    void takesAPasswordAsItIsTyped(String password) throws IOException {
        assertThat(read(FILE.replace("tulip", password).getBytes(UTF_8))
                        .target()
                        .address()
                        .password())
                .isEqualTo(password);
    }

    @Test
    void takesAUserAndAPasswordFromFilesBesideIt() throws IOException {
        Files.writeString(folder.resolve("user"), "dw\n");
        Files.writeString(folder.resolve("secret"), "\uFEFF tulip%41@/ \r\n");
        Address target = read(FILE.replace("dw:tulip", "${file:user}:${file:secret}")
                        .getBytes(UTF_8))
                .target()
                .address();
        assertThat(List.of(target.user(), target.password())).containsExactly("dw", " tulip%41@/ ");
    }

    @Test
    void refusesAHugeOrEndlessFileQuickly() {
        assertThatThrownBy(() -> read(new byte[3 << 20])).hasMessageContaining("larger than 2 MiB");
        assertThatThrownBy(() -> read("[".repeat(100_000).getBytes(UTF_8))).isInstanceOf(WrongInputException.class);
        assertThatThrownBy(() -> read("tables: &a [*a]".getBytes(UTF_8))).isInstanceOf(WrongInputException.class);
    }

    @Test
    void damageGivesAReplicationOrAMessageWithNoPassword() throws IOException {
        Random random = new Random(4);
        String alphabet = ":-#{}[]&*!|>'\"%@$ \t\n\\?,\0é";
        int refused = 0;
        for (int round = 0; round < 10_000; round++) {
            StringBuilder text = new StringBuilder(FILE);
            for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
                int at = random.nextInt(text.length());
                text.replace(
                        at, at + random.nextInt(3), String.valueOf(alphabet.charAt(random.nextInt(alphabet.length()))));
            }
            try {
                assertThat(read(text.toString().getBytes(UTF_8)).name()).isEqualTo("shop");
            } catch (WrongInputException e) {
                assertThat(e)
                        .as(text.toString())
                        .hasMessageContaining("shop.yaml")
                        .hasMessageNotContaining("tulip");
                refused++;
            }
        }
        assertThat(refused).isBetween(1_000, 9_900);
    }

    private ReplicationSpec read(byte[] content) throws IOException {
        return ReplicationFile.read(Files.write(folder.resolve("shop.yaml"), content), ENVIRONMENT)
                .targets()
                .get(0);
    }
}
