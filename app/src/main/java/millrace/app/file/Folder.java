package millrace.app.file;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import millrace.api.connector.Address;

/** The folder of a replication file, at which its relative paths start. */
final class Folder {
    private static final Path WORKING = Path.of("");
    private static final Set<Path> OF_STREAMS = Set.of(Path.of("/dev"), Path.of("/dev/fd"), Path.of("/proc/self/fd"));

    private Folder() {}

    /** A file that comes through a pipe has none, and takes the working directory. */
    static Path of(String file) {
        Path folder = Path.of(file).resolveSibling("");
        return OF_STREAMS.contains(folder) ? WORKING : folder;
    }

    /** The address in this entry, with its database file or its certificates as they are found from the working directory. */
    static Address locate(Address address, Entry entry) {
        Set<String> ofFiles = Connectors.of(address).fileOptions();
        Map<String, String> options = new LinkedHashMap<>(address.options());
        options.replaceAll(
                (name, value) -> ofFiles.stream().anyMatch(name::equalsIgnoreCase) ? locate(value, entry) : value);
        return new Address(
                address.prefix(),
                address.user(),
                address.password(),
                address.hosts(),
                address.isOfFile() ? locate(address.path(), entry) : address.path(),
                options);
    }

    /** Files that name one stage by different routes get one spelling of it. What is no path is left for its engine to refuse. */
    private static String locate(String given, Entry entry) {
        try {
            if (given.isBlank() || given.startsWith(":") || Path.of(given).isAbsolute()) {
                return given;
            }
            Path meant = canonical(of(entry.file()).resolve(given));
            Path atHand = canonical(Path.of(given));
            if (meant.equals(atHand)) {
                return given;
            }
            // The working directory's file may be meant, and a new, empty copy must not take its place unseen.
            if (Files.isRegularFile(atHand)) {
                throw entry.wrong("a relative path starts at this file's folder, so " + given + " is " + meant
                        + ". There is also " + atHand + ", which an earlier Millrace would have used."
                        + " Write the absolute path of the one that you mean");
            }
            Path working = canonical(WORKING);
            return (meant.startsWith(working) ? working.relativize(meant) : meant).toString();
        } catch (InvalidPathException | IOException e) {
            throw entry.wrong(entry.label() + " holds a path that no file can have");
        }
    }

    /** Unlike a real path, it need not exist. */
    private static Path canonical(Path path) throws IOException {
        return Path.of(new File(path.toString()).getCanonicalPath());
    }
}
