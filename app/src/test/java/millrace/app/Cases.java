package millrace.app;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import millrace.testkit.Breadth;
import millrace.testkit.CasePlayer;
import millrace.testkit.Engine;
import millrace.testkit.Postgres;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.DynamicTest;

/** The files under {@code cases}, as a test for each of their routes. {@code -Dcases=PATTERN} picks by path and route. */
final class Cases {
    private static final Path FOLDER = Path.of("src/test/resources/cases");
    private static final Pattern ROUTES = Pattern.compile("(?m)^== routes (.*)");
    private static final Pattern ABOUT_ENGINES = Pattern.compile("(engines|targets|mysql)/");
    private static final String BETWEEN_POSTGRESQL = "postgresql:postgresql";

    /** A process has a time zone, a working folder and a standard error of its own. {@code -Dprocesses} gives every command one. */
    private static final Pattern NEEDS_PROCESS =
            Pattern.compile("(?i)== wrote|password|zone|\\bdates|(sqlite|duckdb):[\\w.]+db");

    private static final Set<Engine> QUICK = Set.of(Engine.POSTGRESQL, Engine.MARIADB, Engine.MYSQL, Engine.SQLITE);

    private Cases() {}

    /** Those between two PostgreSQL servers. */
    static List<DynamicTest> of(Path scratch, String paths, Postgres source, Postgres target) throws IOException {
        return all(
                (name, route) -> Pattern.compile(paths).matcher(name).find() && route.equals(BETWEEN_POSTGRESQL),
                (name, route) -> play(scratch, name, source.source(), target.target()));
    }

    /** Those from one engine, other than between two PostgreSQL servers. */
    static List<DynamicTest> from(Path scratch, Predicate<Engine> sources) throws IOException {
        return all(
                (name, route) -> !route.equals(BETWEEN_POSTGRESQL) && sources.test(Engine.named(route.split(":")[0])),
                (name, route) -> {
                    Engine source = Engine.named(route.split(":")[0]);
                    Engine to = Engine.named(route.split(":")[1]);
                    // Only the server of the sources keeps the binary log that sync reads at its target too.
                    TestDatabase target = name.startsWith("sync/") && to.isMysql() ? to.source() : to.target();
                    // The oldest one's log leaves out generated columns.
                    play(
                            scratch,
                            name,
                            source == Engine.POSTGRESQL ? Postgres.OLDEST.source() : source.source(),
                            target);
                });
    }

    @FunctionalInterface
    private interface Player {
        void play(String name, String route) throws IOException;
    }

    private static List<DynamicTest> all(BiPredicate<String, String> chosen, Player player) throws IOException {
        Pattern picked = Pattern.compile(System.getProperty("cases", ""));
        List<DynamicTest> tests = new ArrayList<>();
        try (Stream<Path> files = Files.walk(FOLDER)) {
            for (Path file : files.filter(each -> each.toString().endsWith(".case"))
                    .sorted()
                    .toList()) {
                String name = FOLDER.relativize(file).toString();
                Matcher routes = ROUTES.matcher(Files.readString(file));
                List<String> listed = List.of((routes.find() ? routes.group(1) : BETWEEN_POSTGRESQL).split(" "));
                for (String route : listed) {
                    if (chosen.test(name, route)
                            && (Breadth.ALL_ROUTES || isUsual(name, route, listed))
                            && picked.matcher(name + " " + route).find()) {
                        tests.add(DynamicTest.dynamicTest(name + " " + route, () -> player.play(name, route)));
                    }
                }
            }
        }
        return tests;
    }

    /** A case about engines takes all its routes. Any other takes its first, and its second if that has another source and a quick target. */
    private static boolean isUsual(String name, String route, List<String> listed) {
        int place = listed.indexOf(route);
        String[] ends = route.split(":");
        return place == 0
                || ABOUT_ENGINES.matcher(name).lookingAt()
                || (place == 1 && !listed.get(0).startsWith(ends[0] + ":") && QUICK.contains(Engine.named(ends[1])));
    }

    private static void play(Path scratch, String name, TestDatabase source, TestDatabase target) throws IOException {
        String text = Files.readString(FOLDER.resolve(name));
        boolean apart = Boolean.getBoolean("processes")
                || NEEDS_PROCESS.matcher(name + text).find()
                // A DuckDB file admits one process.
                || (target.engine() == Engine.DUCKDB && text.contains("== start"));
        try (CasePlayer player = new CasePlayer(
                Files.createTempDirectory(scratch, "case"), source, target, apart ? null : Runs.IN_PROCESS)) {
            player.play(text);
        } catch (AssertionError e) {
            throw new AssertionError(
                    name + ", " + source.engine() + " to " + target.engine() + ", " + e.getMessage(), e);
        }
    }
}
