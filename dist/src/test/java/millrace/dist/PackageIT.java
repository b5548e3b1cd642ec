package millrace.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import millrace.api.connector.Connector;
import millrace.postgres.PostgresConnector;
import millrace.testkit.Breadth;
import millrace.testkit.Engine;
import millrace.testkit.Eventually;
import millrace.testkit.Page;
import millrace.testkit.Product.Running;
import millrace.testkit.TestDatabase;
import millrace.testkit.contract.TargetContract;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The unpacked package, with the example of a target built and added as its page says. */
class PackageIT {
    private static final String ITEMS =
            "CREATE TABLE items (id int PRIMARY KEY, note text); INSERT INTO items VALUES (1, 'loaded')";

    @TempDir
    static Path folder;

    private static Installation installed;
    private static URLClassLoader jars;

    @BeforeAll
    static void install() throws IOException, URISyntaxException {
        installed = new Installation(folder);
        Path home = installed.home;
        String build =
                Page.read(home.resolve("docs/adding-a-target.md")).blocks("sh").get(0);
        installed
                .start(Map.of(), "bash", "-ec", "cd \"$0\"\n" + build, home.toString())
                .awaitExit(0);
        Files.copy(
                Path.of(org.h2.Driver.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI()),
                home.resolve("drivers/h2.jar"));

        List<URL> all = new ArrayList<>(
                List.of(home.resolve("drivers/h2-target.jar").toUri().toURL()));
        try (Stream<Path> libraries = Files.list(home.resolve("lib"))) {
            for (Path library : libraries.toList()) {
                all.add(library.toUri().toURL());
            }
        }
        jars = new URLClassLoader(all.toArray(URL[]::new), Connector.class.getClassLoader());
    }

    @AfterAll
    static void end() throws IOException {
        installed.endPrograms();
        jars.close();
    }

    @Test
    void runsTheDemoAReplicationAndTheExampleOfEmbedding() throws IOException {
        Path home = installed.home;
        assertThat(Stream.of("drivers", "examples/Audit.java", "systemd/millrace@.service", "Dockerfile", "LICENSE"))
                .allSatisfy(file -> assertThat(home.resolve(file)).exists());

        // With this option the JVM does not start unless the archive fits.
        Running version = installed.start(Map.of("MILLRACE_JAVA_OPTS", "-Xshare:on"), installed.command, "--version");
        try (TestDatabase source = Engine.POSTGRESQL.source();
                TestDatabase target = Engine.POSTGRESQL.source()) {
            assertThat(version.awaitExit(0)).matches("Millrace \\d\\S+\n");
            assertThat(home.resolve("cache/classes.jsa")).isNotEmptyFile();
            Running demo = installed.start(Map.of(), installed.command, "demo", "--seconds", "1");

            source.sql(ITEMS);
            Files.writeString(folder.resolve("shop.yaml"), "source: ${SOURCE}\ntarget: ${TARGET}\n");
            Map<String, String> addresses = Map.of("SOURCE", source.address(), "TARGET", target.address());
            Running run = installed.start(addresses, installed.command, "run", "shop.yaml");
            run.awaitOutput("Following");
            source.sql("INSERT INTO items VALUES (2, 'followed')");
            Eventually.holds(() -> target.assertEqualTo(source, List.of()));
            run.stop();

            source.sql("INSERT INTO items VALUES (3, 'embedded')");
            Running example = installed.start(
                    addresses,
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-cp",
                    home + "/lib/*",
                    home + "/examples/embedding/KeepCopy.java",
                    "shop.yaml");
            example.awaitOutput("The copy is current.");
            target.assertEqualTo(source, List.of());
            example.process().getOutputStream().close();
            assertThat(example.awaitExit(0)).contains("shop is ");
            assertThat(demo.awaitExit(0)).contains("The copy is equal to the shop.");
        }
    }

    @Test
    void takesTheAddressOfATargetThatWasAdded() throws IOException {
        try (TestDatabase source = Engine.POSTGRESQL.source()) {
            TestDatabase h2 = Engine.H2.target();
            String[] run = {installed.command, "run", source.address(), addressOf(h2), "--once"};
            source.sql(ITEMS + ", (2, 'loaded'), (3, 'loaded')");
            installed.start(Map.of(), run).awaitExit(0);
            source.sql("UPDATE items SET note = 'followed'; DELETE FROM items WHERE id = 2");
            installed.start(Map.of(), run).awaitExit(0);
            assertThat(h2.sql("SELECT * FROM items ORDER BY id")).containsExactly("1|followed", "3|followed");
        }
    }

    /** JUnit takes a class with one constructor, and the contract needs two things of the database. */
    private abstract static class OnH2 extends TargetContract {
        OnH2(TestDatabase h2) {
            super(new PostgresConnector(), Engine.POSTGRESQL.source(), example(), addressOf(h2), h2::sql);
        }
    }

    @Nested
    @Breadth.OnlyWithAll
    class ExampleTarget extends OnH2 {
        ExampleTarget() {
            super(Engine.H2.target());
        }
    }

    private static Connector example() {
        return ServiceLoader.load(Connector.class, jars).stream()
                .map(ServiceLoader.Provider::get)
                .filter(connector -> connector.prefixes().contains("h2://"))
                .findAny()
                .orElseThrow();
    }

    private static String addressOf(TestDatabase h2) {
        return h2.address().replaceFirst("jdbc:h2:tcp://(.*?);.*PASSWORD=(.*)", "h2://sa:$2@$1?DB_CLOSE_DELAY=-1");
    }
}
