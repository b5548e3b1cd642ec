package millrace.bench.database;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import millrace.sandbox.Scratch;
import org.jspecify.annotations.Nullable;

/** Makes empty databases of any engine. A MariaDB server is started only if it is asked for. */
public final class Endpoints implements AutoCloseable {
    private final Servers servers;
    private final Path folder = Scratch.folder();
    private final List<MariaDb> started = new ArrayList<>();
    private @Nullable MariaDb mariaDbForTargets;
    private int made;

    public Endpoints(Servers servers) {
        this.servers = servers;
    }

    public Endpoint newTarget(Engine engine) throws IOException {
        String name = newName(engine);
        return switch (engine) {
            case POSTGRESQL -> {
                Database database = servers.newTarget();
                yield new Endpoint(
                        name, database.address(), database, Optional.empty(), () -> database.execute("VACUUM ANALYZE"));
            }
            case MARIADB -> mariaDbForTargets().newDatabase(name);
            case SQLITE, DUCKDB ->
                Endpoint.embedded(name, engine.keyword() + ":" + folder.resolve(name) + ".db", Optional.empty());
            case H2 -> h2(name, "");
        };
    }

    /** One to fill and then to read. MariaDB's has a server of its own, and H2's has names in lower case, as the others have. */
    public Endpoint newSource(Engine engine) throws IOException {
        return switch (engine) {
            case MARIADB -> keep(MariaDb.forSources()).newDatabase(newName(engine));
            case H2 -> h2(newName(engine), ";DATABASE_TO_LOWER=TRUE");
            case POSTGRESQL, SQLITE, DUCKDB -> newTarget(engine);
        };
    }

    @Override
    public void close() {
        started.forEach(MariaDb::close);
    }

    private String newName(Engine engine) {
        return engine.keyword() + "_" + ++made;
    }

    private MariaDb mariaDbForTargets() {
        if (mariaDbForTargets == null) {
            mariaDbForTargets = keep(MariaDb.forTargets());
        }
        return mariaDbForTargets;
    }

    private MariaDb keep(MariaDb server) {
        started.add(server);
        return server;
    }

    private Endpoint h2(String name, String settings) throws IOException {
        return Endpoint.embedded(
                name, "jdbc:h2:file:" + folder.resolve(name) + settings, Optional.of(folderWithH2Driver()));
    }

    /** The benchmark's own jar, so that one version of H2 both writes the file and reads it. */
    private Path folderWithH2Driver() throws IOException {
        Path drivers = Files.createTempDirectory(folder, "drivers-");
        try {
            Path jar = Path.of(org.h2.Driver.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            Files.copy(jar, drivers.resolve("h2.jar"));
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
        return drivers;
    }
}
