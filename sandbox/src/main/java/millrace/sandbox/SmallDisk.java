package millrace.sandbox;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A folder on a file system of its own, which can be filled. Where this process may not mount one, it is a plain folder. */
public final class SmallDisk implements AutoCloseable {
    private final Path folder = Scratch.folder();
    private final Path ballast = folder.resolve("ballast");
    private boolean mounted;

    public SmallDisk() {
        try {
            Programs.run(folder, "mount", "-t", "tmpfs", "-o", "size=256m", "tmpfs", folder.toString());
            mounted = true;
            Scratch.atExit(this::close);
        } catch (UncheckedIOException e) {
            // It takes root, and Linux.
        }
    }

    public Path folder() {
        return folder;
    }

    public boolean canFill() {
        return mounted;
    }

    public void fill() {
        try (OutputStream out = Files.newOutputStream(ballast)) {
            while (mounted) {
                out.write(new byte[1 << 20]);
            }
        } catch (IOException e) {
            // It is full.
        }
    }

    public void free() {
        try {
            Files.delete(ballast);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized void close() {
        if (mounted) {
            mounted = false;
            Programs.run(folder, "umount", "--lazy", folder.toString());
        }
    }
}
