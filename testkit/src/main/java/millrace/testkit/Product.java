package millrace.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Millrace as a user runs it: a process of its own, here from the test's class path. Its folder starts with
 * {@code r.yaml}, which names the source and the target through {@code ${SOURCE}} and {@code ${TARGET}}.
 */
public final class Product implements AutoCloseable {
    /** Every process's. */
    public static final String ZONE = "Europe/Berlin";

    /** Compiling less saves a fifth of what a short command takes. */
    private static final List<String> SHORT_LIVED = List.of(
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:Tier3InvocationThreshold=2000",
            "-XX:Tier3MinInvocationThreshold=1000",
            "-XX:Tier3CompileThreshold=10000",
            "-XX:-UsePerfData");

    private final Path folder;
    private final String engines;
    private String classPath = ClassArchives.CLASS_PATH;
    private final Map<String, String> environment = new HashMap<>(Map.of("TZ", ZONE));
    private final List<String> javaOptions = new ArrayList<>(SHORT_LIVED);
    private final List<Running> started = new ArrayList<>();

    public Product(Path folder, String source, String target) {
        this.folder = folder;
        this.engines = source.split(":")[0] + "-" + target.split(":")[0];
        address("SOURCE", source);
        address("TARGET", target);
        write("r.yaml", "source: ${SOURCE}\ntarget: ${TARGET}\n");
    }

    /** Sets the variable, and one with the suffix {@code _AT} to the part after the credentials. */
    public void address(String variable, String address) {
        environment.put(variable, address);
        environment.put(variable + "_AT", address.substring(address.indexOf('@') + 1));
    }

    public Map<String, String> environment() {
        return environment;
    }

    public void addJavaOption(String option) {
        javaOptions.add(option);
    }

    /** Takes a library off its class path, and returns the jar. */
    public Path removeLibrary(String name) {
        Map<Boolean, List<String>> entries = Stream.of(classPath.split(File.pathSeparator))
                .collect(Collectors.partitioningBy(entry -> entry.contains(File.separator + name + "-")));
        classPath = String.join(File.pathSeparator, requireNonNull(entries.get(false)));
        addJavaOption("-Xshare:auto");
        return Path.of(requireNonNull(entries.get(true)).get(0));
    }

    public void write(String file, String text) {
        try {
            Files.writeString(folder.resolve(file), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a command that has to exit 0, and returns all that it printed. */
    public String must(String... arguments) {
        return start(arguments).awaitExit(0);
    }

    public Running start(String... arguments) {
        Path output = folder.resolve("output-" + started.size() + ".log");
        // A JVM with other options cannot use the same archive.
        String archive = engines + javaOptions.size();
        Process process = ClassArchives.start(archive, List.of(arguments).contains("--once"), sharing -> {
            List<String> command = new ArrayList<>(List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(), sharing, "-Xlog:disable"));
            command.addAll(javaOptions);
            command.addAll(List.of("-cp", classPath, "millrace.app.Main"));
            command.addAll(List.of(arguments));
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile());
            builder.environment().putAll(environment);
            try {
                return builder.start();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        started.add(new Running(process, output));
        return started.get(started.size() - 1);
    }

    @Override
    public void close() {
        started.forEach(Running::kill);
    }

    /** The status is null if the command has not ended in time. */
    static String judged(@Nullable Integer status, String output, Integer... statuses) {
        assertThat(status).as("the exit status after:%n%s", output).isIn(List.of(statuses));
        assertThat(output).doesNotContainPattern("(?m)^\\s+at [\\w.$/]+\\(");
        return output;
    }

    /** One process. */
    public record Running(Process process, Path outputFile) {
        public String output() {
            try {
                return new String(Files.readAllBytes(outputFile), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        public void awaitOutput(String text) {
            Eventually.holds(() -> assertThat(output()).contains(text));
        }

        public void assertAlive() {
            assertThat(process.isAlive())
                    .as("still running after:%n%s", output())
                    .isTrue();
        }

        /** Waits for one of these statuses with no stack trace, and returns all that it printed. */
        public String awaitExit(Integer... statuses) {
            Integer status = process.onExit()
                    .thenApply(Process::exitValue)
                    .completeOnTimeout(null, Eventually.LIMIT.toSeconds(), TimeUnit.SECONDS)
                    .join();
            return judged(status, output(), statuses);
        }

        /** Sends SIGTERM, and expects a clean stop. */
        public String stop() {
            assertAlive();
            process.destroy();
            return awaitExit(0);
        }

        public void kill() {
            process.destroyForcibly().onExit().join();
        }
    }
}
