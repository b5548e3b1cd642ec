package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import millrace.testkit.Breadth;
import millrace.testkit.Engine;
import millrace.testkit.Page;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Plays the manual's examples as they are written, but with a new database in the place of each address, and with {@code --once}. */
class GuidesTest {
    private static final Pattern ADDRESS =
            Pattern.compile("(postgresql|mariadb|mysql)://\\S+@([\\w/-]+)\\S*|(sqlite|duckdb):(\\w+\\.(?:duck)?db)");
    private static final String SHOP = "postgresql://app@db1/shop";
    private static final String COPY = "postgresql://dw@db2/shop";

    /** Every table and column that the examples name. */
    private static final String TABLES = """
            CREATE TABLE orders (id int PRIMARY KEY, status varchar(9), total decimal(9,2), region varchar(9), ts date, note varchar(9), card_number varchar(9));
            CREATE TABLE customers (id int PRIMARY KEY, email varchar(20), password_hash varchar(9));
            CREATE TABLE sales (id int PRIMARY KEY, region varchar(9), amount int);
            CREATE TABLE audit (event_id int PRIMARY KEY);
            CREATE TABLE stock (id int PRIMARY KEY);
            CREATE TABLE prices (id int PRIMARY KEY);
            CREATE TABLE scratch (id int PRIMARY KEY);
            INSERT INTO orders VALUES (1, 'paid', 10, 'north', NULL, 'a', '4111'), (2, 'draft', 5, 'south', NULL, 'b', '4222');
            INSERT INTO customers VALUES (1, 'Ann@Example.com', 'x')""";

    private final Map<String, TestDatabase> databases = new HashMap<>();

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        databases.values().forEach(TestDatabase::close);
        databases.clear();
    }

    @Test
    void theReadmeCopiesAShopAndFreesIt() {
        TestDatabase shop = shop(SHOP);
        Manual.page("README.md").commands().stream()
                .filter(line -> line.contains(SHOP))
                .forEach(this::millrace);
        database(COPY).assertEqualTo(shop, List.of());
        assertThat(shop.sql("SELECT 1 FROM pg_replication_slots WHERE database = current_database()"))
                .isEmpty();
    }

    @Test
    @Breadth.OnlyWithAll
    void aFirstReplicationStartsFromInit() throws IOException {
        TestDatabase shop = shop(SHOP);
        List<String> commands = Manual.page("docs/concepts.md").commands();
        // The file names the test's passwords as variables, which only a process could be given.
        Files.writeString(
                folder.resolve("shop.yaml"),
                millrace(commands.get(0))
                        .replaceAll("(?m)^source: .*", "source: " + shop.address())
                        .replaceAll(
                                "(?m)^target: .*", "target: " + database(COPY).address()));
        commands.stream().skip(1).forEach(this::millrace);
        database(COPY).assertEqualTo(shop, List.of());
    }

    @Test
    void aCcdThatAnotherProgramFillsReachesASubscriber() {
        Page page = Manual.page("docs/stages.md");
        String stage = "postgresql://dw@db2/stage";
        database(stage).sql(page.blocks("sql").get(0));
        page.commands().forEach(this::millrace);
        database(stage).sql(page.blocks("sql").get(1));
        millrace("run stage:" + stage + " " + COPY);
        assertThat(database(COPY).sql("SELECT * FROM widgets")).containsExactly("1|bolt");
    }

    @Test
    @Breadth.OnlyWithAll
    void aHistoryShowsATableAsItWas() throws IOException {
        Page page = Manual.page("docs/table-kinds.md");
        TestDatabase shop = shop(SHOP);
        millrace("check " + write("shop.yaml", Manual.replicationFiles(page).get(0)) + " --fix");
        millrace("run shop.yaml");
        String then = shop.sql("SELECT clock_timestamp() AT TIME ZONE 'UTC'").get(0);
        shop.sql("UPDATE customers SET email = 'later'; INSERT INTO customers VALUES (2, 'later')");
        millrace("run shop.yaml");
        assertThat(database(COPY).sql(page.blocks("sql").get(0).replaceAll("'\\d{4}-.*?'", "'" + then + "'")))
                .singleElement()
                .asString()
                .contains("Ann@Example.com");
    }

    @Test
    @Breadth.OnlyWithAll
    void aDatabaseMovesAndHasAWayBack() throws IOException {
        Page page = Manual.page("docs/moving.md");
        TestDatabase old = shop("postgresql://app@old/shop");
        write("move.yaml", page.blocks("yaml").get(0));
        write("back.yaml", page.blocks("yaml").get(1));
        page.commands().forEach(this::millrace);
        TestDatabase moved = database("postgresql://app@new/shop");
        moved.sql("INSERT INTO stock VALUES (7)");
        millrace("run back.yaml");
        old.assertEqualTo(moved, List.of());
        assertThat(old.sql("SELECT * FROM stock")).containsExactly("7");
    }

    /** A file whose source is a stage runs together with the one before it, which fills that. */
    @ParameterizedTest
    @MethodSource
    @Breadth.OnlyWithAll
    void eachFileLoadsFollowsAndVerifies(Page page) throws IOException {
        for (String text : Manual.replicationFiles(page)) {
            String source = text.replaceFirst("(?s).*?source: (\\S+).*", "$1");
            boolean subscribes = source.startsWith("stage:");
            if (!subscribes) {
                close();
                shop(source);
            }
            String file = write(subscribes ? "branch.yaml" : "shop.yaml", text);
            String run = subscribes ? "run shop.yaml branch.yaml" : "run shop.yaml";
            millrace("check " + file + " --fix");
            millrace(run);
            database(subscribes ? SHOP : source)
                    .sql("UPDATE orders SET total = total + 1; UPDATE customers SET password_hash = 'y'");
            assertThat(millrace(run)).containsPattern("(Applied|Refreshed) [1-9]");
            if (!text.contains("target: stage:")) {
                millrace("verify " + file);
            }
        }
    }

    static Stream<Page> eachFileLoadsFollowsAndVerifies() {
        return Manual.pages().stream()
                .filter(page -> !Manual.replicationFiles(page).isEmpty()
                        && !page.toString().matches("(moving|kafka)\\.md"));
    }

    private TestDatabase shop(String address) {
        TestDatabase shop = database(address);
        shop.sql(TABLES);
        return shop;
    }

    /** Each keeps a log, since sync and the way back read their targets'. */
    private TestDatabase database(String address) {
        Matcher parts = ADDRESS.matcher(address);
        assertThat(parts.find()).as(address).isTrue();
        int first = parts.group(1) != null ? 1 : 3;
        return databases.computeIfAbsent(
                parts.group(first) + parts.group(first + 1),
                unused -> Engine.named(parts.group(first)).source());
    }

    private String withOwnDatabases(String text) {
        return ADDRESS.matcher(text)
                .replaceAll(address ->
                        Matcher.quoteReplacement(database(address.group()).address()));
    }

    private String write(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), withOwnDatabases(text));
        return name;
    }

    private String millrace(String line) {
        String ending = line.startsWith("run ") && !line.contains("--once") ? " --once" : "";
        return Runs.IN_PROCESS.awaitExit(folder, withOwnDatabases(line + ending).split(" +"), 0);
    }
}
