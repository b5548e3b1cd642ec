package millrace.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Temporary folders and ports, and things to undo when the JVM exits, newest first. */
public final class Scratch {
    private static final int FIRST_PORT = 20_000;

    /** From here on, Linux gives ports to any connection that opens. Other systems begin higher. */
    private static final int FIRST_EPHEMERAL_PORT = 32_768;

    private static final int PORT_TRIES = 1_000;
    private static final int LAST_WORK_SECONDS = 5;
    private static final Duration EXIT_PATIENCE = Duration.ofSeconds(2);
    private static final Deque<Runnable> CLEANUPS = new ConcurrentLinkedDeque<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Scratch::cleanUp, "sandbox-cleanup"));
    }

    private Scratch() {}

    /** A new folder that the server's user can enter. */
    public static Path folder() {
        try {
            Path folder = share(Files.createTempDirectory("millrace-"));
            // The files of a server with hundreds of databases take half a minute, which the JVM's exit need not wait
            // for.
            atExit(() -> delete(folder, EXIT_PATIENCE));
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A port that stays free before its server starts, and while it is down. */
    public static int freePort() {
        return ThreadLocalRandom.current()
                .ints(PORT_TRIES, FIRST_PORT, FIRST_EPHEMERAL_PORT)
                .filter(Scratch::reserve)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        "no port from " + FIRST_PORT + " to " + FIRST_EPHEMERAL_PORT + " can be opened on loopback"));
    }

    /** To hold the same number in UDP keeps other sandboxes off it, and leaves TCP to the server. */
    private static boolean reserve(int port) {
        try (ServerSocket probe = new ServerSocket(port, 0, InetAddress.getLoopbackAddress())) {
            atExit(new DatagramSocket(probe.getLocalSocketAddress())::close);
            return true;
        } catch (BindException e) {
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Does a process's last work, which ends by itself at a signal. Its servers last until it has, and all is cleaned up before this
     * returns, so the process may halt.
     */
    public static <T> T lastly(Supplier<T> work) {
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        atExit(() -> ended.completeOnTimeout(false, LAST_WORK_SECONDS, TimeUnit.SECONDS)
                .join());
        try {
            return work.get();
        } finally {
            ended.complete(true);
            cleanUp();
        }
    }

    private static synchronized void cleanUp() {
        while (!CLEANUPS.isEmpty()) {
            CLEANUPS.pop().run();
        }
    }

    static Path share(Path path) throws IOException {
        return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    static void atExit(Runnable cleanup) {
        CLEANUPS.push(cleanup);
    }

    static void delete(Path folder) {
        delete(folder, Duration.ofDays(1));
    }

    /** By a process, which goes on if it is not waited for. */
    private static void delete(Path folder, Duration patience) {
        try {
            if (Files.exists(folder)) {
                new ProcessBuilder("rm", "-rf", folder.toString())
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start()
                        .waitFor(patience.toSeconds(), TimeUnit.SECONDS);
            }
        } catch (IOException | InterruptedException e) {
            System.err.println("Could not remove " + folder + ": " + e);
        }
    }
}
