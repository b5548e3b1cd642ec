package millrace.sandbox;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A PostgreSQL server in a temporary folder, ready for logical replication. It listens on loopback only, and ends with
 * the JVM. PostgreSQL refuses to run as root, so root runs it as {@code nobody}.
 */
public final class PostgresServer implements DatabaseServer {
    private static final String SERVER_USER = "nobody";

    private final PostgresBinaries binaries;
    private final Path folder = Scratch.folder();
    private final Path data = folder.resolve("data");
    private final String password = UUID.randomUUID().toString();
    private final int port = Scratch.freePort();

    private PostgresServer(PostgresBinaries binaries) {
        this.binaries = binaries;
    }

    /** Creates and starts a server. Its superuser is {@code postgres}, and every login needs a password. */
    public static PostgresServer start(PostgresBinaries binaries, Map<String, String> settings) {
        PostgresServer server = new PostgresServer(binaries);
        Scratch.atExit(server::crash);
        server.initialise(settings);
        server.start();
        return server;
    }

    @Override
    public void start() {
        start(data, port);
    }

    private void start(Path cluster, int at) {
        run("pg_ctl", "-D", cluster.toString(), "-o", "-p " + at, "-l", log().toString(), "-w", "-t", "300", "start");
    }

    @Override
    public void crash() {
        end(data, "immediate");
    }

    public void stop() {
        end(data, "fast");
    }

    @Override
    public Path data() {
        return data;
    }

    @Override
    public void failOver(Runnable lag) {
        Path standby = backUp();
        writePrivate(standby.resolve("standby.signal"), "");
        writePrivate(
                standby.resolve("postgresql.conf"),
                "primary_conninfo = 'host=127.0.0.1 port=" + port + " user=postgres password=" + password + "'\n");
        try {
            start(standby, Scratch.freePort());
            lag.run();
            run("pg_ctl", "-D", standby.toString(), "-w", "promote");
            lag.run();
        } finally {
            end(standby, "fast");
        }
        restore(standby);
    }

    @Override
    public int port() {
        return port;
    }

    /** The superuser's address of a database, password included. */
    public String address(String database) {
        return "postgresql://postgres:" + password + "@127.0.0.1:" + port + "/" + database;
    }

    public String password() {
        return password;
    }

    @Override
    public Connection connect(String database) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + port + "/" + database, "postgres", password);
    }

    /** Writes a file in the data folder, such as {@code pg_hba.conf} or a key, that only the server can read. */
    public void writeFile(String name, String content) {
        writePrivate(data.resolve(name), content);
    }

    public Path log() {
        return folder.resolve("server.log");
    }

    @Override
    public void close() {
        crash();
        Scratch.delete(folder);
    }

    private void initialise(Map<String, String> settings) {
        Path passwordFile = folder.resolve("password");
        writePrivate(passwordFile, password);
        handOver(folder);
        run(
                "initdb",
                "-U",
                "postgres",
                "-A",
                "scram-sha-256",
                "--pwfile=" + passwordFile,
                "-E",
                "UTF8",
                "--locale=C",
                "-N",
                "-D",
                data.toString());
        Map<String, String> all = new LinkedHashMap<>(Map.of(
                "listen_addresses", "127.0.0.1",
                "unix_socket_directories", "",
                "wal_level", "logical",
                "max_replication_slots", "40",
                "max_wal_senders", "40"));
        all.putAll(settings);
        writeFile(
                "postgresql.auto.conf",
                all.entrySet().stream()
                        .map(setting ->
                                setting.getKey() + " = '" + setting.getValue().replace("'", "''") + "'\n")
                        .collect(joining()));
    }

    private synchronized void end(Path cluster, String mode) {
        if (Files.exists(cluster.resolve("postmaster.pid"))) {
            run("pg_ctl", "-D", cluster.toString(), "-m", mode, "-w", "stop");
        }
    }

    private void run(String program, String... arguments) {
        List<String> command = new ArrayList<>(Programs.ROOT ? List.of("runuser", "-u", SERVER_USER, "--") : List.of());
        command.add(binaries.program(program).toString());
        command.addAll(List.of(arguments));
        Programs.run(command, folder, log());
    }

    private static void writePrivate(Path file, String content) {
        try {
            Files.deleteIfExists(file);
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            handOver(Files.writeString(file, content));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void handOver(Path path) {
        try {
            if (Programs.ROOT) {
                Files.setOwner(
                        path,
                        path.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(SERVER_USER));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
