package millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import millrace.api.connector.Address;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.engine.Replication;
import millrace.testkit.Postgres;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random statements on tables of every kind that the apply path treats differently. A real database is the judge. */
class RandomChangesTest {
    private static final String COLUMNS = "u int, n numeric, tags text[], body text";

    private static final Map<String, String> TABLES = new TreeMap<>(Map.of(
            "plain", "(k int PRIMARY KEY, %s)",
            "guarded", "(k int PRIMARY KEY, %s, UNIQUE (u))",
            "whole", "(k int PRIMARY KEY, %s, twice int GENERATED ALWAYS AS (u * 2) STORED)",
            "composite", "(k int, %s, region text DEFAULT 'n', PRIMARY KEY (region, k))",
            "numbered", "(k int PRIMARY KEY, %s, serial int GENERATED ALWAYS AS IDENTITY)",
            "keyless", "(k int, %s)",
            "deferred", "(k int PRIMARY KEY DEFERRABLE, %s)",
            "parted", "(k int PRIMARY KEY, %s) PARTITION BY HASH (k)"));

    @ParameterizedTest
    @CsvSource({
        "NEWEST, 1, 12, false",
        "NEWEST, 2, 400, false",
        "NEWEST, 3, 60, true",
        "OLDEST, 4, 400, true",
        "OLDEST, 5, 12, false"
    })
    void theCopyEndsEqualWithNoCompensation(Postgres version, long seed, int keys, boolean withTriggers) {
        Random random = new Random(seed + Long.getLong("seed", 0));
        try (TestDatabase source = version.source();
                TestDatabase target = version.target()) {
            create(source);
            for (int round = 0; round < 5; round++) {
                source.sql(IntStream.range(0, 500)
                        .mapToObj(unused -> statement(random, keys))
                        .collect(joining(";")));
                ByteArrayOutputStream output = new ByteArrayOutputStream();
                PrintStream printer = new PrintStream(output, true, UTF_8);
                Console console = new Console(printer, printer, false);
                ReplicationSpec spec =
                        ReplicationSpec.between(Address.parse(source.address()), Address.parse(target.address()));
                assertThat(new Replication(spec.endpoints(), spec.settings(), console).run(true))
                        .isTrue();
                target.assertEqualTo(source, List.of());
                assertThat(output.toString(UTF_8)).doesNotContain("Compensated");
                if (withTriggers && round == 0) {
                    addTriggers(target);
                }
            }
        }
    }

    private static void create(TestDatabase source) {
        TABLES.forEach((table, form) -> source.sql("CREATE TABLE " + table + " " + form.formatted(COLUMNS)
                + "; ALTER TABLE " + table + " ALTER body SET STORAGE EXTERNAL"));
        source.sql("""
                CREATE TABLE parted_0 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 0);
                CREATE TABLE parted_1 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 1);
                ALTER TABLE whole REPLICA IDENTITY FULL;
                ALTER TABLE keyless REPLICA IDENTITY FULL;
                ALTER TABLE deferred REPLICA IDENTITY FULL;
                CREATE PROCEDURE attempt(statement text) LANGUAGE plpgsql AS $$
                BEGIN EXECUTE statement; SET CONSTRAINTS ALL IMMEDIATE; EXCEPTION WHEN unique_violation THEN NULL; END $$
                """);
    }

    /** With a trigger to see it, a row may not be deleted and inserted in place of an update. */
    private static void addTriggers(TestDatabase target) {
        target.sql("CREATE FUNCTION see() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'");
        for (String table : List.of("plain", "guarded", "whole", "composite", "numbered", "keyless", "deferred")) {
            target.sql("CREATE TRIGGER see AFTER DELETE ON " + table + " FOR EACH ROW EXECUTE FUNCTION see();"
                    + " ALTER TABLE " + table + " ENABLE ALWAYS TRIGGER see");
        }
    }

    private static String statement(Random random, int keys) {
        String table = List.copyOf(TABLES.keySet()).get(random.nextInt(TABLES.size()));
        int first = random.nextInt(keys);
        int last = first + (random.nextInt(4) == 0 ? random.nextInt(keys / 3) : 0);
        String some = " WHERE k BETWEEN " + first + " AND " + last;
        String body = List.of("NULL", "''", "'short'", "repeat('" + random.nextInt(10) + "', 2500)")
                .get(random.nextInt(4));
        String statement = switch (random.nextInt(12)) {
            case 0, 1, 2, 3 ->
                "INSERT INTO " + table + " (k, u, n, body) SELECT g, g + " + random.nextInt(3) + ", 1.0, " + body
                        + " FROM generate_series(" + first + ", " + last + ") g"
                        + (table.equals("deferred") ? "" : " ON CONFLICT DO NOTHING");
            case 4, 5 ->
                "UPDATE " + table + " SET n = n + 0." + "0".repeat(random.nextInt(1, 3))
                        + ", tags = ARRAY[k::text, NULL]" + some;
            case 6 -> "UPDATE " + table + " SET body = " + body + some;
            case 7 ->
                "UPDATE " + table + " SET u = " + (random.nextInt(5) == 0 ? "NULL" : "k + " + random.nextInt(4)) + some;
            case 8 -> "UPDATE " + table + " SET k = k + " + random.nextInt(-2, 3) + some;
            case 9 -> "UPDATE " + table + " SET k = " + keys + " - k" + some;
            case 10 -> "DELETE FROM " + table + some;
            default ->
                random.nextInt(8) > 0
                        ? "DELETE FROM " + table + " WHERE k = " + first
                        : "TRUNCATE " + table.replace("parted", "parted_1");
        };
        return "CALL attempt($$" + statement + "$$)";
    }
}
