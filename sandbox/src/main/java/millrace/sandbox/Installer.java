package millrace.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Installs the programs that tests need and that come in no jar. */
public final class Installer {
    static final Path SHARED = Path.of(System.getProperty("java.io.tmpdir"));

    private Installer() {}

    /** From the PATH. If there is none, Debian's package is installed with these words, which takes root or sudo. */
    public static Path fromDebian(String program, String packages) {
        install(
                () -> Programs.find(program).isPresent(),
                Stream.of("update -qq", "install -y -qq " + packages)
                        .map(action -> List.of(((Programs.ROOT ? "" : "sudo -n ")
                                        + "env DEBIAN_FRONTEND=noninteractive apt-get " + action)
                                .split(" ")))
                        .toList());
        return Programs.find(program).orElseThrow();
    }

    /** Under a lock, since several test processes may want it at once. */
    static synchronized void install(BooleanSupplier present, List<List<String>> commands) {
        Path lock = SHARED.resolve("millrace-install-" + System.getProperty("user.name") + ".lock");
        try (FileChannel channel = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            FileLock held = channel.lock();
            if (!present.getAsBoolean()) {
                commands.forEach(command -> Programs.run(command, SHARED, lock));
            }
            held.release();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
