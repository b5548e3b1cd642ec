package millrace.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import millrace.testkit.CasePlayer;
import millrace.testkit.Postgres;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random changes move rows into and out of a filter, with and without whole old rows, and the copy ends as SQL says it should. */
class RandomMappingsTest {
    private static final String LARGE = "(SELECT string_agg(md5(n || '%d'), '') FROM generate_series(1, 300) n)";
    private static final String FILE = """
            == file r.yaml
            %s
            queue: 7
            apply: {strategy: %s}
            tables:
              "*": {where: "%s", exclude: [secret], computed: {sum: "n + secret + size(body)"}}
            """;
    private static final String STAGE = """
            == file top.yaml
            source: ${SOURCE}
            target: stage:sqlite:top.db
            tables: {"*": {kind: ccd, condensed: %s}, loose: {kind: ccd, condensed: false}}
            == run top.yaml
            """;

    /** The way from the source to the copy. */
    enum Route {
        DIRECT("", "source: ${SOURCE}\ntarget: ${TARGET}"),
        LIST("", "source: ${SOURCE}\ntarget: [\"${TARGET}\"]"),
        HISTORY(STAGE.formatted(false), "source: stage:sqlite:top.db\ntarget: ${TARGET}"),
        CONDENSED(STAGE.formatted(true), "source: stage:sqlite:top.db\ntarget: ${TARGET}");

        final String upstream;
        final String ends;

        Route(String upstream, String ends) {
            this.upstream = upstream;
            this.ends = ends;
        }
    }

    /** A condition in CEL and in SQL. */
    enum Filter {
        VALUES("n < 5 || body.startsWith('a')", "n < 5 OR body LIKE 'a%'"),
        KEY("id > 5", "id > 5");

        final String cel;
        final String sql;

        Filter(String cel, String sql) {
            this.cel = cel;
            this.sql = sql;
        }
    }

    @ParameterizedTest
    @CsvSource({"DIRECT, VALUES", "DIRECT, KEY", "LIST, KEY", "HISTORY, VALUES", "CONDENSED, VALUES"})
    void theCopyEndsAsTheSourceWouldSelectIt(Route route, Filter filter, @TempDir Path folder) {
        Random random = new Random(Long.getLong("seed", 1));
        TestDatabase source = Postgres.NEWEST.source();
        TestDatabase target = Postgres.NEWEST.target();
        try (CasePlayer player = new CasePlayer(folder, source, target, Runs.IN_PROCESS)) {
            source.sql("""
                    CREATE TABLE keyed (id int PRIMARY KEY, secret int, n int, body text);
                    CREATE TABLE whole (LIKE keyed INCLUDING ALL);
                    CREATE TABLE loose (LIKE keyed);
                    ALTER TABLE whole REPLICA IDENTITY FULL;
                    ALTER TABLE loose REPLICA IDENTITY FULL;
                    """);
            List<String> tables = List.of("keyed", "whole", "loose");
            for (String strategy : List.of("net-effect", "net-effect", "serial", "parallel-by-hash")) {
                source.sql(IntStream.range(0, 300)
                        .mapToObj(unused -> change(random).replace("TABLE", tables.get(random.nextInt(3))))
                        .collect(joining(";\n")));
                player.play(route.upstream + FILE.formatted(route.ends, strategy, filter.cel) + "== run\n");
                for (String table : tables) {
                    assertThat(target.sql("SELECT id, n, md5(body), sum FROM " + table))
                            .as(table + " by " + strategy)
                            .containsExactlyInAnyOrderElementsOf(
                                    source.sql("SELECT id, n, md5(body), n + secret + length(body) FROM " + table
                                            + " WHERE " + filter.sql));
                }
            }
        }
    }

    private static String change(Random random) {
        int id = random.nextInt(12);
        int other = random.nextInt(12);
        String free = "NOT EXISTS (SELECT FROM TABLE WHERE id = " + other + ")";
        String body = LARGE.formatted(random.nextInt(50));
        return switch (random.nextInt(7)) {
            case 0, 1 ->
                "INSERT INTO TABLE SELECT " + other + ", " + id + ", " + random.nextInt(10) + ", " + body + " WHERE "
                        + free;
            case 2, 3 -> "UPDATE TABLE SET n = " + (other > 9 ? "NULL" : other) + " WHERE id = " + id;
            case 4 -> "UPDATE TABLE SET id = " + other + " WHERE id = " + id + " AND " + free;
            case 5 -> "UPDATE TABLE SET secret = " + other + ", body = " + body + " WHERE id = " + id;
            default -> "DELETE FROM TABLE WHERE id = " + id;
        };
    }
}
