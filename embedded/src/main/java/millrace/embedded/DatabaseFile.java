package millrace.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import millrace.api.connector.Address;
import millrace.api.connector.Needs;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.source.Source;
import millrace.jdbc.JdbcConnector;
import org.jspecify.annotations.Nullable;

/**
 * A database's file, and the locks by which replications own it. Those are on a file beside it, so they last while the
 * database is closed, and end with their process.
 */
public final class DatabaseFile implements AutoCloseable {
    /** Never closed, since closing any channel to a file drops all of the process's locks on it. */
    private static final Map<Path, FileChannel> CHANNELS = new HashMap<>();

    private final Path path;
    private final List<FileLock> held = new ArrayList<>();

    public DatabaseFile(Address address) {
        try {
            Path given = Path.of(address.path()).toAbsolutePath();
            Path folder = given.getParent();
            if (address.path().isBlank()
                    || address.path().startsWith(":")
                    || folder == null
                    || Files.isDirectory(given)) {
                throw new NoSuchFileException(given.toString());
            }
            path = Files.exists(given)
                    ? given.toRealPath()
                    : folder.toRealPath().resolve(given.getFileName());
        } catch (IOException | InvalidPathException e) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "the target " + address + " is not a file in a folder that exists",
                    "create the folder, or write a path like " + address.prefix() + "data/copy.db"));
        }
    }

    public Path path() {
        return path;
    }

    /** The file as a source, which only a refresh can read. {@code url} gives its driver's address for reading it. */
    public static Source source(
            Address address, Needs needs, Function<Path, String> url, Predicate<SQLException> busy) {
        if (needs.log()) {
            throw ReplicationException.stop(new Problem(
                    null,
                    address + " has no log to follow",
                    "write `mode: refresh` in a replication file, to copy its tables whole"));
        }
        if (!new File(address.path()).isFile()) {
            throw ReplicationException.stop(
                    new Problem(null, "the source " + address + " is not a file", "correct its path"));
        }
        Path file = new DatabaseFile(address).path();
        return JdbcConnector.source(address, url.apply(file), file.toString(), busy);
    }

    public synchronized boolean tryLock(String replication) throws SQLException {
        FileLock lock = lock(replication);
        return lock != null && held.add(lock);
    }

    public boolean isLocked(String replication) throws SQLException {
        if (!Files.exists(locks())) {
            return false;
        }
        FileLock lock = lock(replication);
        if (lock != null) {
            release(lock);
        }
        return lock == null;
    }

    @Override
    public synchronized void close() {
        held.forEach(DatabaseFile::release);
        held.clear();
    }

    /** Each replication has one byte of the file, which stays empty. */
    private @Nullable FileLock lock(String replication) throws SQLException {
        try {
            return channel(locks())
                    .tryLock(
                            UUID.nameUUIDFromBytes(replication.getBytes(UTF_8)).getMostSignificantBits() >>> 33,
                            1,
                            false);
        } catch (OverlappingFileLockException e) {
            return null;
        } catch (IOException e) {
            throw new SQLException("cannot lock " + locks() + ": " + e, e);
        }
    }

    private Path locks() {
        return path.resolveSibling(path.getFileName() + "-millrace.lock");
    }

    private static synchronized FileChannel channel(Path file) throws IOException {
        FileChannel channel = CHANNELS.get(file);
        if (channel == null) {
            channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            CHANNELS.put(file, channel);
        }
        return channel;
    }

    private static void release(FileLock lock) {
        try {
            lock.release();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
