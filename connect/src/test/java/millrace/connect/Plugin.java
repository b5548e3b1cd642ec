package millrace.connect;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The zip that the build has made. */
public final class Plugin {
    private Plugin() {}

    /** Returns the folder, which a worker can then have as its {@code plugin.path}. */
    public static Path unpackInto(Path folder) throws IOException {
        try (ZipFile zip = new ZipFile(System.getProperty("plugin"))) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (!entry.isDirectory()) {
                    Path file = folder.resolve(entry.getName());
                    Files.createDirectories(file.getParent());
                    try (InputStream in = zip.getInputStream(entry)) {
                        Files.copy(in, file);
                    }
                }
            }
        }
        return folder;
    }
}
