package millrace.bench.database;

import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.Optional;

/**
 * A database of any engine for Millrace to fill or to read.
 *
 * @param drivers the folder with its driver, if Millrace comes without one
 * @param tidy does the work that its server has put off, which would otherwise slow the next timing
 */
public record Endpoint(String name, String address, Connectable database, Optional<Path> drivers, Runnable tidy) {
    /** One that is never tidied. */
    public static Endpoint of(Database database) {
        return new Endpoint(database.name(), database.address(), database, Optional.empty(), () -> {});
    }

    /** A file, which is at rest once the process that wrote it has ended. */
    static Endpoint embedded(String name, String address, Optional<Path> drivers) {
        String url = address.startsWith("jdbc:") ? address : "jdbc:" + address;
        return new Endpoint(name, address, () -> DriverManager.getConnection(url), drivers, () -> {});
    }
}
