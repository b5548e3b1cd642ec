package millrace.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import millrace.api.connector.Daemons;

/** Runs a command in the tests' own JVM, which takes a fraction of the time that a new one does. */
@FunctionalInterface
public interface InProcess {
    /** Returns the exit status. */
    int run(PrintStream output, String... arguments);

    /** See {@link Product.Running#awaitExit}. A replication file or a script is looked for in the folder. */
    default String awaitExit(Path folder, String[] arguments, Integer... statuses) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        String[] placed = Stream.of(arguments)
                .map(word ->
                        word.matches(".*\\.(yaml|java)") ? folder.resolve(word).toString() : word)
                .toArray(String[]::new);
        Integer status = CompletableFuture.supplyAsync(
                        () -> run(new PrintStream(output, true, UTF_8), placed), Daemons.onePerTask("command"))
                .completeOnTimeout(null, Eventually.LIMIT.toSeconds(), TimeUnit.SECONDS)
                .join();
        return Product.judged(status, output.toString(UTF_8), statuses);
    }
}
