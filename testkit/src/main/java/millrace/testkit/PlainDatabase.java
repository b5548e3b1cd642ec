package millrace.testkit;

import static java.util.stream.Collectors.joining;

import java.net.InetAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import millrace.sandbox.Scratch;
import org.apache.derby.drda.NetworkServerControl;
import org.awaitility.Awaitility;

/** A SQLite or DuckDB file, or a database on an H2 or Derby server that runs in this JVM. */
record PlainDatabase(Engine engine, String name, String address, String url) implements TestDatabase {
    private static final Map<Engine, Integer> PORTS = new EnumMap<>(Engine.class);
    private static final Path FOLDER = Scratch.folder();

    static PlainDatabase of(Engine engine, String name) {
        String address = switch (engine) {
            case H2 ->
                "jdbc:h2:tcp://127.0.0.1:" + port(engine) + "/mem:" + name
                        + ";DB_CLOSE_DELAY=-1;USER=sa;PASSWORD=tulip";
            case DERBY -> "jdbc:derby://127.0.0.1:" + port(engine) + "/memory:" + name + ";create=true";
            case SQLITE, DUCKDB -> engine.name().toLowerCase(Locale.ROOT) + ":" + FOLDER.resolve(name + ".db");
            case POSTGRESQL, MARIADB, MYSQL -> throw new IllegalArgumentException(engine + " has a class of its own");
        };
        return new PlainDatabase(engine, name, address, address.startsWith("jdbc:") ? address : "jdbc:" + address);
    }

    private static synchronized int port(Engine engine) {
        return PORTS.computeIfAbsent(engine, unused -> {
            int port = Scratch.freePort();
            System.setProperty("h2.bindAddress", "127.0.0.1");
            System.setProperty(
                    "derby.stream.error.file", FOLDER.resolve("derby.log").toString());
            try {
                if (engine == Engine.H2) {
                    org.h2.tools.Server.createTcpServer("-tcpPort", String.valueOf(port), "-tcpDaemon", "-ifNotExists")
                            .start();
                } else {
                    NetworkServerControl derby = new NetworkServerControl(InetAddress.getLoopbackAddress(), port);
                    derby.start(null);
                    Awaitility.await()
                            .atMost(Eventually.LIMIT)
                            .ignoreExceptions()
                            .untilAsserted(derby::ping);
                }
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
            return port;
        });
    }

    /** Waits, as an analyst would, while a replication has a DuckDB file open. */
    @Override
    public Connection connect() {
        Properties settings = new Properties();
        // The same as Millrace's, which a test may run in this JVM.
        settings.putAll(
                engine == Engine.DUCKDB
                        ? Map.of(
                                "memory_limit",
                                "512MiB",
                                "autoinstall_known_extensions",
                                "false",
                                "jdbc_stream_results",
                                "true")
                        : Map.of());
        settings.putAll(engine == Engine.SQLITE ? Map.of("busy_timeout", "30000") : Map.of());
        return Awaitility.await()
                .atMost(Eventually.LIMIT)
                .pollDelay(Duration.ZERO)
                .pollInSameThread()
                .ignoreExceptionsMatching(e -> String.valueOf(e.getMessage())
                        .matches("(?s).*(Could not set lock|Unique file handle conflict).*"))
                .until(() -> DriverManager.getConnection(url, settings), Objects::nonNull);
    }

    /** A statement ends at a semicolon that has a space or a line's end after it. */
    @Override
    public Script session() {
        return new JdbcScript(connect(), script -> List.of(script.split(";(?!\\s+END)\\s+|;$")));
    }

    @Override
    public List<String> tables() {
        throw new UnsupportedOperationException("name the tables of " + engine);
    }

    @Override
    public String digest(String table) {
        return sql("SELECT * FROM " + table).stream().sorted().collect(joining("\n"));
    }

    @Override
    public void discardLog() {
        // It has none.
    }

    @Override
    public void close() {
        // Nothing stays open.
    }
}
