package millrace.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Runs one of Kafka's programs in a JVM of its own, from the jars that the module {@code kafka-servers} lists. */
final class KafkaProgram {
    /** For a server that lives for seconds, and shares the processors with tests. */
    static final List<String> LIGHT = List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx768m");

    private KafkaProgram() {}

    static List<String> command(List<String> jvmOptions, String... mainAndArguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(jvmOptions);
        command.addAll(List.of("-XX:-UsePerfData", "-cp", classPath("kafka-servers")));
        command.addAll(List.of(mainAndArguments));
        return command;
    }

    /** Starts a server with an empty log, and returns once that holds the text. */
    static Process start(List<String> command, Path log, String ready) {
        try {
            Process process = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            Scratch.atExit(() -> process.destroyForcibly().onExit().join());
            Programs.awaitStart(process, log, () -> new String(Files.readAllBytes(log), UTF_8).contains(ready));
            return process;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a file of settings, and returns its path. */
    static String settingsFile(Path file, Map<String, String> settings) {
        Properties properties = new Properties();
        properties.putAll(settings);
        try (Writer out = Files.newBufferedWriter(file)) {
            properties.store(out, null);
            return file.toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As a module of the build has listed it. */
    static String classPath(String name) {
        try (InputStream list = KafkaProgram.class.getResourceAsStream("/" + name + ".classpath")) {
            return new String(
                    requireNonNull(list, "the list of the jars of " + name + " is not on the class path")
                            .readAllBytes(),
                    UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
