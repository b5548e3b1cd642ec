package millrace.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Debian's PgBouncer on loopback, in front of every database of one server. */
public final class PgBouncer implements AutoCloseable {
    private static final String SETTINGS = """
            [databases]
            * = host=127.0.0.1 port=%d user=postgres password=%s
            [pgbouncer]
            listen_addr = 127.0.0.1
            listen_port = %d
            unix_socket_dir =
            auth_type = any
            pool_mode = %s
            server_login_retry = 1
            client_login_timeout = 1
            query_wait_timeout = 1
            """;

    private final Path folder = Scratch.folder();
    private final int port = Scratch.freePort();
    private final Process process;

    /** The mode is {@code session} or {@code transaction}. It listens a moment later. */
    public PgBouncer(PostgresServer server, String mode) {
        List<String> command = new ArrayList<>(
                List.of(Installer.fromDebian("pgbouncer", "pgbouncer").toString()));
        command.addAll(Programs.ROOT ? List.of("-u", "nobody") : List.of());
        try {
            command.add(Files.writeString(
                            folder.resolve("pgbouncer.ini"),
                            SETTINGS.formatted(server.port(), server.password(), port, mode))
                    .toString());
            process = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve("log").toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Scratch.atExit(process::destroyForcibly);
    }

    public String address(String database) {
        return "postgresql://postgres@127.0.0.1:" + port + "/" + database;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        Scratch.delete(folder);
    }
}
