package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import millrace.sandbox.MysqlServer;
import millrace.testkit.Breadth;
import millrace.testkit.Engine;
import millrace.testkit.Eventually;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** MariaDB and MySQL servers that are set up in particular ways. */
class MysqlServersTest {
    private static final String TICKS = "CREATE TABLE ticks (n int); INSERT INTO ticks VALUES (1)";

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void goesOnFromAReplicaByGtidAndFromNoOtherServer(Engine engine) {
        try (MysqlServer primary = engine.start(Map.of());
                MysqlServer replica =
                        engine.start(engine == Engine.MARIADB ? Map.of("log_slave_updates", "ON") : Map.of())) {
            TestDatabase first = Engine.database(primary);
            TestDatabase target = Engine.SQLITE.target();
            first.sql(TICKS);
            try (Product product = new Product(folder, first.address(), target.address())) {
                product.must("run", "r.yaml", "--once");
                first.sql("INSERT INTO ticks VALUES (2)");
                product.must("run", "r.yaml", "--once");
                first.sql("INSERT INTO ticks VALUES (3)");
                replica.execute(
                        "mysql",
                        "SET sql_log_bin = 0; CREATE DATABASE " + first.name() + "; CREATE TABLE " + first.name()
                                + ".ticks (n int)");
                product.address("SOURCE", replica.address(first.name()));
                assertThat(product.start("run", "r.yaml", "--once").awaitExit(1))
                        .contains("not the server that this copy followed");

                replica.execute("mysql", "SET sql_log_bin = 0; DROP DATABASE " + first.name());
                replica.follow(primary);
                Eventually.gives(Engine.database(replica, first.name()), "SELECT count(*) FROM ticks", "3");
                primary.crash();
                for (int n = 4; n <= 5; n++) {
                    replica.execute(first.name(), "INSERT INTO ticks VALUES (" + n + ")");
                    product.must("run", "r.yaml", "--once");
                }
                assertThat(target.sql("SELECT n FROM ticks ORDER BY n")).containsExactly("1", "2", "3", "4", "5");
            }
        }
    }

    /** The prepared transaction has reading begin at a place that the replica does have. */
    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    @Breadth.OnlyWithAll
    void aLaggingReplicaIsNoticedBehindAPreparedTransaction(Engine engine) {
        try (MysqlServer server = engine.start(Map.of())) {
            TestDatabase source = Engine.database(server);
            source.sql(TICKS);
            try (Product product =
                    new Product(folder, source.address(), Engine.SQLITE.target().address())) {
                product.must("run", "r.yaml", "--once");
                AtomicInteger turns = new AtomicInteger();
                server.failOver(() -> {
                    if (turns.incrementAndGet() == 1) {
                        server.execute(
                                source.name(),
                                "XA START 'x'; INSERT INTO ticks VALUES (2); XA END 'x'; XA PREPARE 'x'");
                    }
                    source.sql("INSERT INTO ticks VALUES (3)");
                    product.must("run", "r.yaml", "--once");
                });
                IntStream.range(0, 5).forEach(turn -> source.sql("INSERT INTO ticks VALUES (4)"));

                assertThat(product.start("run", "r.yaml", "--once").awaitExit(1))
                        .contains("refresh FILE --all");
            }
        }
    }

    @Test
    void replicatesOverVerifiedTlsToAServerThatTakesNeitherStreamsNorBulk() throws Exception {
        Certificates own = Certificates.create(folder, "server");
        Path trusted = Files.writeString(folder.resolve("server.crt"), own.certificate());
        Path stranger = Files.writeString(
                folder.resolve("stranger.crt"),
                Certificates.create(folder, "stranger").certificate());
        try (MysqlServer server = Engine.MARIADB.start(Map.of(
                "ssl_cert",
                trusted.toString(),
                "ssl_key",
                Files.writeString(folder.resolve("server.key"), own.key()).toString(),
                "local_infile",
                "OFF",
                "max_prepared_stmt_count",
                "1"))) {
            TestDatabase source = Engine.database(server);
            TestDatabase target = Engine.database(server);
            source.sql(
                    "CREATE TABLE items (id int PRIMARY KEY, n int); INSERT INTO items SELECT seq, 0 FROM seq_1_to_70000;"
                            + " CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b LIKE a;"
                            + " CREATE USER secure@localhost REQUIRE SSL; GRANT ALL ON *.* TO secure@localhost");
            try (Product product = new Product(folder, source.address(), target.address())) {
                String file = """
                        source: mariadb://secure@${SOURCE_AT}?sslMode=verify-full&serverSslCert=%s
                        target: mariadb://secure@${TARGET_AT}?sslMode=verify-full&serverSslCert=%s
                        """;
                product.write("r.yaml", file.formatted(trusted, trusted));
                product.must("run", "r.yaml", "--once");
                source.sql("UPDATE items SET n = id WHERE id < 500; DELETE FROM items WHERE id > 69000;"
                        + " BEGIN; INSERT INTO a VALUES (1), (2); INSERT INTO b VALUES (1), (2); COMMIT");
                product.must("run", "r.yaml", "--once");
                target.assertEqualTo(source, List.of());
                for (String unverified : List.of(
                        file.formatted(stranger, trusted),
                        file.formatted(trusted, stranger),
                        file.formatted(trusted, trusted)
                                .replace("${TARGET_AT}", "localhost:" + server.port() + "/" + target.name()))) {
                    product.write("r.yaml", unverified);
                    assertThat(product.start("run", "r.yaml").awaitExit(1))
                            .contains("TLS")
                            .doesNotContain("Trying again");
                }

                server.execute("mysql", "SET GLOBAL binlog_format = MIXED, binlog_row_metadata = NO_LOG");
                product.write("r.yaml", file.formatted(trusted, trusted));
                assertThat(product.start("check", "r.yaml").awaitExit(1))
                        .contains("binlog_format = 'ROW'", "binlog_row_metadata = 'FULL'", "Found 2 problems");
            }
        }
    }

    @Test
    @Breadth.OnlyWithAll
    void aFilteredLogAndASmallPacketStopTheRun() {
        try (MysqlServer server = Engine.MARIADB.start(
                Map.of("binlog_ignore_db", "other", "max_allowed_packet", "1M", "sync_binlog", "0"))) {
            TestDatabase roomy = Engine.MARIADB.source();
            TestDatabase narrow = Engine.database(server);
            roomy.sql(
                    "CREATE TABLE items (id int PRIMARY KEY, note longtext); INSERT INTO items VALUES (1, repeat('x', 9000000))");
            try (Product product = new Product(folder, roomy.address(), narrow.address())) {
                assertThat(product.start("run", "r.yaml").awaitExit(1))
                        .contains("raise the server's max_allowed_packet");
                server.execute("mysql", "SET GLOBAL max_allowed_packet = 16777216");
                product.must("run", "r.yaml", "--once");
                assertThat(narrow.sql("SELECT length(note) FROM items")).containsExactly("9000000");
                assertThat(narrow.sql("SELECT version > 0 FROM millrace_format"))
                        .containsExactly("1");

                product.address("SOURCE", narrow.address());
                product.address("TARGET", Engine.SQLITE.target().address());
                assertThat(product.start("check", "r.yaml").awaitExit(1))
                        .contains("remove binlog_do_db and binlog_ignore_db");
            }
        }
    }

    /** The RENAME has the first table's lock while it waits for the second's. */
    @ParameterizedTest
    @ValueSource(strings = {"mirror", "refresh"})
    @Breadth.OnlyWithAll
    void aTableThatDdlHasLockedIsNotTakenForDropped(String mode) {
        TestDatabase source = Engine.MARIADB.source();
        TestDatabase target = Engine.SQLITE.target();
        source.sql(TICKS + "; CREATE TABLE used (n int)");
        try (Product product = new Product(folder, source.address(), target.address())) {
            product.write("r.yaml", "source: ${SOURCE}\ntarget: ${TARGET}\nmode: " + mode);
            for (int n = 2; n <= 3; n++) {
                source.sql("INSERT INTO ticks VALUES (" + n + ")");
                Product.Running running;
                try (TestDatabase.Script user = source.session()) {
                    user.run("BEGIN; SELECT * FROM used");
                    CompletableFuture<?> rename =
                            CompletableFuture.runAsync(() -> source.sql("RENAME TABLE ticks TO x, used TO y"));
                    String waiting =
                            "FROM information_schema.processlist WHERE db = database() AND state LIKE '%metadata lock' AND info LIKE 'RENAME%'";
                    Eventually.gives(source, "SELECT count(*) " + waiting, "1");
                    running = product.start("run", "r.yaml", "--once");
                    running.awaitOutput("ticks is locked for DDL");
                    source.sql(
                            "KILL QUERY " + source.sql("SELECT id " + waiting).get(0));
                    // KILL only sets a flag, so the RENAME could still get the lock that the session gives up.
                    assertThat(rename).failsWithin(Eventually.LIMIT);
                }
                assertThat(running.awaitExit(0))
                        .doesNotContainPattern(mode.equals("mirror") ? "dropped|anew" : "dropped");
                assertThat(target.sql("SELECT count(*) FROM ticks")).containsExactly(String.valueOf(n));
            }
        }
    }
}
