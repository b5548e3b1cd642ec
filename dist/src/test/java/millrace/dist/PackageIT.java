package millrace.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import millrace.sandbox.PostgresServer;
import millrace.testkit.Eventually;
import millrace.testkit.Postgres;
import millrace.testkit.Product.Running;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The package as a user installs it: outside the checkout, in a folder with a space in its name, and called through a link. */
class PackageIT {
    private final List<Running> started = new ArrayList<>();

    @TempDir
    Path folder;

    @Test
    void runsTheDemoAReplicationAndTheExampleOfEmbedding() throws IOException {
        Path home = Files.createDirectory(folder.resolve("my programs"));
        start(Map.of(), "tar", "-xzf", System.getProperty("package"), "-C", home.toString(), "--strip-components=1")
                .awaitExit(0);
        assertThat(Stream.of("drivers", "examples/Audit.java", "systemd/millrace@.service", "Dockerfile", "LICENSE"))
                .allSatisfy(file -> assertThat(home.resolve(file)).exists());
        String millrace = Files.createSymbolicLink(folder.resolve("millrace"), home.resolve("bin/millrace"))
                .toString();

        // With this option the JVM does not start unless the archive fits.
        Running version = start(Map.of("MILLRACE_JAVA_OPTS", "-Xshare:on"), millrace, "--version");
        try (PostgresServer server = Postgres.NEWEST.start(Map.of("fsync", "off"))) {
            TestDatabase source = Postgres.database(server);
            TestDatabase target = Postgres.database(server);
            assertThat(version.awaitExit(0)).matches("Millrace \\d\\S+\n");
            assertThat(home.resolve("cache/classes.jsa")).isNotEmptyFile();
            Running demo = start(Map.of(), millrace, "demo", "--seconds", "1");

            source.sql("CREATE TABLE items (id int PRIMARY KEY, note text); INSERT INTO items VALUES (1, 'loaded')");
            Files.writeString(folder.resolve("shop.yaml"), "source: ${SOURCE}\ntarget: ${TARGET}\n");
            Map<String, String> addresses = Map.of("SOURCE", source.address(), "TARGET", target.address());
            Running run = start(addresses, millrace, "run", "shop.yaml");
            run.awaitOutput("Following");
            source.sql("INSERT INTO items VALUES (2, 'followed')");
            Eventually.holds(() -> target.assertEqualTo(source, List.of()));
            run.stop();

            source.sql("INSERT INTO items VALUES (3, 'embedded')");
            Running example = start(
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

    @AfterEach
    void end() {
        // SIGTERM, so that a demo stops its server.
        started.forEach(running -> running.process().destroy());
    }

    private Running start(Map<String, String> environment, String... command) throws IOException {
        Path output = folder.resolve("output-" + started.size() + ".log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().putAll(environment);
        Running running = new Running(builder.start(), output);
        started.add(running);
        return running;
    }
}
