package millrace.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** A throwaway server that can be made to fail. */
public interface DatabaseServer extends AutoCloseable {
    int port();

    /** The folder that holds all of its state. */
    Path data();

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
