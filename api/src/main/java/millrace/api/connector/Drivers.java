package millrace.api.connector;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The jars that a user adds to an installation: JDBC drivers, and connectors. */
public final class Drivers {
    public static final Path FOLDER =
            Path.of(System.getProperty("millrace.drivers", "drivers")).toAbsolutePath();

    private static @Nullable ClassLoader loader;

    private Drivers() {}

    /** Finds Millrace's own classes, and then those of the folder. */
    public static synchronized ClassLoader loader() {
        if (loader == null) {
            List<URL> jars = new ArrayList<>();
            try (Stream<Path> files = Files.isDirectory(FOLDER) ? Files.list(FOLDER) : Stream.empty()) {
                for (Path file : files.filter(each -> each.toString().endsWith(".jar"))
                        .sorted()
                        .toList()) {
                    jars.add(file.toUri().toURL());
                }
            } catch (IOException e) {
                throw ReplicationException.stop(new Problem(
                        null, "cannot read the drivers in " + FOLDER + ": " + e, "let this user read that folder"));
            }
            loader = new URLClassLoader(jars.toArray(URL[]::new), Drivers.class.getClassLoader());
        }
        return loader;
    }
}
