package millrace.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;

/** A throwaway server that can be made to fail. */
public interface DatabaseServer extends AutoCloseable {
    int port();

    /** The folder that holds all of its state. */
    Path data();

    /** As the superuser. */
    Connection connect(String database) throws SQLException;

    /** Runs SQL as the superuser. */
    default void execute(String database, String sql) {
        try (Connection connection = connect(database);
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** Starts it again after it has ended. */
    void start();

    /** Ends it with no chance to write anything out, as a power cut would. */
    void crash();

    /**
     * Has a standby follow it and then take its place, on its port. The standby is promoted first, and so lacks what is written
     * while {@code lag} runs.
     */
    void failOver(Runnable lag);

    @Override
    void close();

    /** Copies its files as a snapshot of the disk would, which takes a crash here. */
    default Path backUp() {
        Path backup = data().resolveSibling("backup-" + UUID.randomUUID());
        crash();
        // The copy has to keep its owner.
        Programs.run(data(), "cp", "-Rp", data().toString(), backup.toString());
        start();
        return backup;
    }

    /** Puts a backup in the place of its files, and starts from that. */
    default void restore(Path backup) {
        crash();
        Scratch.delete(data());
        try {
            Files.move(backup, data());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        start();
    }
}
