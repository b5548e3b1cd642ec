package millrace.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Finds and runs the programs of the servers. */
final class Programs {
    static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private static final Duration START_LIMIT = Duration.ofMinutes(5);
    private static final Duration ASK_EVERY = Duration.ofMillis(50);

    /** Tells whether a server is ready. */
    @FunctionalInterface
    interface Probe {
        boolean isReady() throws IOException;
    }

    private Programs() {}

    /** On the PATH, or where Debian puts a server. */
    static Optional<Path> find(String name) {
        return Stream.of((requireNonNullElse(System.getenv("PATH"), "") + File.pathSeparator + "/usr/sbin")
                        .split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** Runs one that keeps no log. */
    static void run(Path folder, String... command) {
        run(List.of(command), folder, folder.resolve("no log"));
    }

    /** Runs one to a successful end. A failure quotes its output, and the end of the log if there is one. */
    static void run(List<String> command, Path folder, Path log) {
        try {
            Process process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.waitFor() != 0) {
                throw new IOException(String.join(" ", command) + " failed: " + output + endOf(log));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while " + command.get(0) + " ran", e);
        }
    }

    /** A failure quotes the end of the log. */
    static void awaitStart(Process server, Path log, Probe probe) throws IOException {
        for (long began = System.nanoTime(); !probe.isReady(); LockSupport.parkNanos(ASK_EVERY.toNanos())) {
            if (!server.isAlive() || System.nanoTime() - began > START_LIMIT.toNanos()) {
                throw new IOException("the server did not start: " + endOf(log));
            }
        }
    }

    static String endOf(Path log) throws IOException {
        String text = Files.exists(log) ? new String(Files.readAllBytes(log), UTF_8) : "";
        return text.substring(Math.max(0, text.length() - 2000));
    }
}
