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
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A MariaDB or MySQL server in a temporary folder. It listens on loopback only, and ends with the JVM. */
public final class MysqlServer implements DatabaseServer {
    /** The settings that make it a source. */
    public static final Map<String, String> LOGGING =
            Map.of("log_bin", "binlog", "binlog_format", "ROW", "binlog_row_metadata", "FULL");

    private final Path folder = Scratch.folder();
    private final Path log = folder.resolve("server.log");
    private final Path passwords = folder.resolve("init.sql");
    private final String password;
    private final int port = Scratch.freePort();
    private final MysqlBinaries binaries;
    private final Map<String, String> settings;
    private int serverId = port;
    private @Nullable Process process;

    private MysqlServer(MysqlBinaries binaries, Map<String, String> settings, String password) {
        this.binaries = binaries;
        this.settings = settings;
        this.password = password;
        writePasswords();
    }

    /** Creates and starts a server. Its superuser is {@code root}, with a password. */
    public static MysqlServer start(MysqlBinaries binaries, Map<String, String> settings) {
        // A replica takes no password of more than 32 characters.
        MysqlServer server =
                new MysqlServer(binaries, settings, UUID.randomUUID().toString().replace("-", ""));
        Scratch.atExit(server::crash);
        server.initialise();
        server.start();
        return server;
    }

    @Override
    public synchronized void start() {
        try {
            Process started = new ProcessBuilder(command())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                    .start();
            process = started;
            Programs.awaitStart(started, log, this::answers);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized void crash() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    @Override
    public void failOver(Runnable lag) {
        Map<String, String> logging = new TreeMap<>(settings);
        logging.put("log_slave_updates", "ON");
        try (MysqlServer standby = new MysqlServer(binaries, logging, password)) {
            Scratch.atExit(standby::crash);
            Path backup = backUp();
            // MySQL's own identity.
            Files.deleteIfExists(backup.resolve("auto.cnf"));
            standby.restore(backup);
            if (isMariaDb()) {
                standby.execute("mysql", "SET GLOBAL gtid_slave_pos = @@gtid_binlog_pos");
            }
            standby.follow(this);
            lag.run();
            standby.execute("mysql", "STOP REPLICA; RESET REPLICA ALL");
            lag.run();
            standby.crash();
            serverId = standby.serverId;
            restore(standby.data());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes it a replica, by GTID. */
    public void follow(MysqlServer primary) {
        String to = "MASTER_HOST = '127.0.0.1', MASTER_PORT = " + primary.port
                + ", MASTER_USER = 'root', MASTER_PASSWORD = '" + primary.password + "'";
        execute(
                "mysql",
                isMariaDb()
                        ? "CHANGE MASTER TO " + to + ", MASTER_USE_GTID = slave_pos; START SLAVE"
                        : "CHANGE REPLICATION SOURCE TO " + to.replace("MASTER_", "SOURCE_")
                                + ", SOURCE_AUTO_POSITION = 1, GET_SOURCE_PUBLIC_KEY = 1; START REPLICA");
    }

    @Override
    public Path data() {
        return folder.resolve("data");
    }

    @Override
    public int port() {
        return port;
    }

    public boolean isMariaDb() {
        return binaries.mariaDb();
    }

    /** The superuser's address of a database, password included. */
    public String address(String database) {
        return (isMariaDb() ? "mariadb" : "mysql") + "://root:" + password + "@127.0.0.1:" + port + "/" + database;
    }

    /** As the superuser. A statement on it may be several. */
    @Override
    public Connection connect(String database) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:mariadb://127.0.0.1:" + port + "/" + database
                        + "?allowMultiQueries=true&allowPublicKeyRetrieval=true&tinyInt1isBit=false",
                "root",
                password);
    }

    @Override
    public void close() {
        crash();
        Scratch.delete(folder);
    }

    private boolean answers() {
        try (Connection connection = connect("mysql")) {
            return connection.isValid(0);
        } catch (SQLException e) {
            return false;
        }
    }

    private void initialise() {
        System.setProperty("mariadb.logging.disable", "true");
        List<String> install = new ArrayList<>(List.of(
                (isMariaDb() ? Programs.find("mariadb-install-db").orElseThrow() : binaries.server()).toString()));
        install.addAll(commonOptions());
        install.addAll(
                isMariaDb()
                        ? List.of("--auth-root-authentication-method=normal", "--skip-test-db", "--skip-name-resolve")
                        : List.of("--initialize-insecure"));
        Programs.run(install, folder, log);
    }

    private List<String> commonOptions() {
        List<String> options = new ArrayList<>(List.of("--no-defaults", "--datadir=" + data(), "--tmpdir=" + folder));
        options.addAll(Programs.ROOT ? List.of("--user=root") : List.of());
        return options;
    }

    private List<String> command() {
        Map<String, String> all = new TreeMap<>(Map.of(
                "port", String.valueOf(port),
                "server_id", String.valueOf(serverId),
                "bind_address", "127.0.0.1",
                "socket", folder.resolve("socket").toString(),
                "character_set_server", "utf8mb4",
                "max_allowed_packet", "256M",
                "init_file", passwords.toString()));
        all.putAll(isMariaDb() ? Map.of() : Map.of("mysqlx", "OFF"));
        all.putAll(settings);
        List<String> command = new ArrayList<>(List.of(binaries.server().toString()));
        command.addAll(commonOptions());
        all.forEach((name, value) -> command.add("--" + name + "=" + value));
        return command;
    }

    /** The server runs this at each start, before it takes a connection. */
    private void writePasswords() {
        try {
            Files.createFile(
                    passwords, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            Files.writeString(
                    passwords,
                    Stream.of("localhost", "127.0.0.1", "::1")
                            .map(host ->
                                    "ALTER USER IF EXISTS 'root'@'" + host + "' IDENTIFIED BY '" + password + "';\n")
                            .collect(joining("", "SET sql_log_bin = 0;\n", "")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
