package millrace.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import millrace.sandbox.Relay;
import millrace.testkit.Engine;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A hub and three branches write the same few rows, in a table for each rule, while processes are killed and links are cut. {@code -Dseed}
 * and {@code -Dfaults} choose another campaign.
 */
class SyncTest {
    private static final List<String> RULES =
            List.of("source-wins", "target-wins", "latest-wins", "earliest-wins", "script");
    private static final List<String> TABLES =
            RULES.stream().map(rule -> rule.replace('-', '_')).toList();
    private static final String SCRIPT = """
            import millrace.api.*;

            public class Hooks implements ReplicationScript {
                @Override public void onConflict(Conflict conflict) {
                    Object stamp = conflict.target().after("stamp");
                    conflict.resolve(stamp != null && (Long) stamp % 2 == 0 ? conflict.target() : conflict.source());
                }
            }
            """;

    private final long seed = Long.getLong("seed", 1);
    private final List<Relay> relays = new ArrayList<>();
    private final List<String> files = new ArrayList<>();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, MARIADB", "MARIADB, POSTGRESQL"})
    void allEndEqualAndNoWriteIsLostUnrecorded(Engine usual, Engine odd) throws Exception {
        assumeTrue(usual == Engine.POSTGRESQL || Integer.getInteger("faults") != null, "only in a longer campaign");
        try (TestDatabase hub = usual.source();
                TestDatabase first = branch(usual);
                TestDatabase second = branch(odd);
                TestDatabase third = branch(usual);
                Product product = new Product(folder, hub.address(), second.address())) {
            for (String table : TABLES) {
                hub.sql("CREATE TABLE " + table + " " + Scribbler.COLUMNS
                        + (usual == Engine.POSTGRESQL ? "; ALTER TABLE " + table + " REPLICA IDENTITY FULL" : ""));
            }
            product.write("Hooks.java", SCRIPT);
            List<TestDatabase> all = List.of(hub, first, second, third);
            for (TestDatabase branch : all.subList(1, all.size())) {
                describe(product, hub, branch);
            }
            onEach("run", "--once");
            Scribbler.Stamps stamps = new Scribbler.Stamps();
            List<Product.Running> running = campaign(product, all, stamps);

            running.forEach(Product.Running::stop);
            // The first lap takes each branch's changes to the hub, and the second takes them to the others.
            onEach("run", "--once");
            onEach("run", "--once");
            List<String> rows = rowsOf(hub);
            assertThat(all)
                    .allSatisfy(
                            side -> assertThat(rowsOf(side)).as("seed %d", seed).isEqualTo(rows));
            List<String> traffic = traffic();
            onEach("run", "--once");
            assertThat(traffic()).as("seed %d", seed).isEqualTo(traffic);
            assertNoneIsLost(stamps, hub, rows);
        } finally {
            relays.forEach(Relay::close);
        }
    }

    /** Of the MariaDB servers, only that of the sources keeps a log. */
    private static TestDatabase branch(Engine engine) {
        return engine.isMysql() ? engine.source() : engine.target();
    }

    private void describe(Product product, TestDatabase hub, TestDatabase branch) throws IOException {
        StringBuilder text = new StringBuilder(
                "source: " + relayed(hub) + "\ntarget: " + relayed(branch) + "\nmode: sync\ntables:\n");
        for (String rule : RULES) {
            text.append("  " + rule.replace('-', '_') + ": {conflicts: " + rule
                    + (rule.equals("script") ? ", script: Hooks.java}\n" : "}\n"));
        }
        String file = "branch" + files.size() + ".yaml";
        product.write(file, text.toString());
        files.add(folder.resolve(file).toString());
    }

    private String relayed(TestDatabase database) throws IOException {
        Relay relay = new Relay(URI.create(database.address()).getPort());
        relays.add(relay);
        return relay.relay(database.address());
    }

    /** Returns the processes that run at its end. */
    private List<Product.Running> campaign(Product product, List<TestDatabase> all, Scribbler.Stamps stamps)
            throws InterruptedException {
        Random random = new Random(seed);
        List<Product.Running> running = new ArrayList<>();
        List<Scribbler> scribblers = new ArrayList<>();
        try {
            all.forEach(side -> scribblers.add(new Scribbler(side, TABLES, stamps, random.nextLong())));
            files.forEach(file -> running.add(product.start("run", file)));
            running.forEach(process -> process.awaitOutput("Following"));
            for (int fault = 0; fault < Integer.getInteger("faults", 5); fault++) {
                Thread.sleep(300 + random.nextInt(1_200));
                running.forEach(Product.Running::assertAlive);
                int victim = random.nextInt(running.size());
                if (fault % 3 == 1) {
                    running.get(victim).kill();
                    running.set(victim, product.start("run", files.get(victim)));
                } else {
                    relays.get(random.nextInt(relays.size())).cut();
                }
            }
            running.forEach(process -> process.awaitOutput("Following"));
        } finally {
            scribblers.forEach(Scribbler::close);
        }
        return running;
    }

    private List<String> onEach(String command, String option) {
        return files.stream()
                .map(file -> Runs.IN_PROCESS.awaitExit(folder, new String[] {command, file, option}, 0))
                .toList();
    }

    /** All counts of changes and of conflicts. */
    private List<String> traffic() {
        Pattern count = Pattern.compile("\"(inserts|updates|deletes|conflicts)\":\\d+");
        return onEach("status", "--json").stream()
                .flatMap(status -> count.matcher(status).results().map(MatchResult::group))
                .toList();
    }

    private static List<String> rowsOf(TestDatabase side) {
        return TABLES.stream()
                .flatMap(table -> side.sql("SELECT stamp, id, flip, tag FROM " + table + " ORDER BY id").stream())
                .toList();
    }

    private void assertNoneIsLost(Scribbler.Stamps stamps, TestDatabase hub, List<String> rows) {
        String conflicts = hub.engine() == Engine.POSTGRESQL ? "millrace.conflicts" : "millrace_conflicts";
        assertThat(hub.sql("SELECT DISTINCT source_table FROM " + conflicts))
                .containsExactlyInAnyOrderElementsOf(TABLES);
        String losers = String.join(
                "\n",
                hub.sql("SELECT CASE winner WHEN 'source' THEN target_row ELSE source_row END FROM " + conflicts));
        Set<Long> lost = new TreeSet<>(stamps.written());
        lost.removeAll(stamps.replaced());
        rows.forEach(row -> lost.remove(Long.valueOf(row.substring(0, row.indexOf('|')))));
        Pattern.compile("\"stamp\":(\\d+)")
                .matcher(losers)
                .results()
                .forEach(stamp -> lost.remove(Long.valueOf(stamp.group(1))));
        assertThat(lost)
                .as(() -> "seed " + seed + ", lost of " + stamps.written().size() + " writes. Their conflicts: "
                        + hub.sql("SELECT * FROM " + conflicts).stream()
                                .filter(row -> lost.stream().anyMatch(stamp -> row.contains(":" + stamp + ",")))
                                .collect(joining("\n")))
                .isEmpty();
    }
}
