package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import millrace.sandbox.PostgresServer;
import millrace.testkit.Eventually;
import millrace.testkit.Postgres;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Servers that are set up in particular ways. */
class ServerSettingsTest {
    private static final String ITEMS =
            "CREATE TABLE items (id int PRIMARY KEY, note text); INSERT INTO items VALUES (1, 'a')";

    @TempDir
    Path folder;

    @Test
    void logsInOverVerifiedTls() throws Exception {
        try (PostgresServer server = Postgres.NEWEST.start(Map.of())) {
            Path trusted = installCertificate(server, "server");
            Path stranger = installCertificate(server, "stranger");
            server.execute("postgres", "ALTER SYSTEM SET ssl = on");
            server.writeFile("pg_hba.conf", "hostssl all all 127.0.0.1/32 scram-sha-256\n");
            server.stop();
            server.start();
            TestDatabase source = Postgres.database(server);
            TestDatabase target = Postgres.database(server);
            source.sql(ITEMS);
            String verify = "?sslmode=verify-full&sslrootcert=";
            try (Product product =
                    new Product(folder, source.address() + verify + trusted, target.address() + verify + trusted)) {
                Product.Running running = product.start("run", "r.yaml");
                running.awaitOutput("Following");
                source.sql(
                        "INSERT INTO items SELECT n, md5(n::text) FROM generate_series(2, 100000) n; INSERT INTO items VALUES (0)");
                Eventually.holds(() -> target.assertEqualTo(source, List.of()));
                running.stop();

                takesPasswordsFromFilesAndTheEnvironment(product, server);
                for (String unverified : List.of(
                        target.address() + verify + stranger,
                        target.address() + verify + folder.resolve("missing.crt"),
                        target.address().replace("127.0.0.1", "localhost") + verify + trusted)) {
                    product.address("TARGET", unverified);
                    assertThat(product.start("run", "r.yaml").awaitExit(1))
                            .contains("TLS options")
                            .doesNotContain("Trying again");
                }
                product.address("TARGET", target.address() + verify + trusted);

                product.address("SOURCE", source.address() + verify + stranger);
                assertThat(product.start("run", "r.yaml").awaitExit(1))
                        .contains("SSL")
                        .doesNotContain("Trying again");
                product.address("SOURCE", source.address().replace(server.password(), "tulip-7391"));
                assertThat(product.start("run", "r.yaml", "--verbose")
                                .process()
                                .onExit()
                                .join()
                                .exitValue())
                        .isEqualTo(1);
                assertThat(product.start("check", "r.yaml").awaitExit(1))
                        .contains("password authentication failed")
                        .doesNotContain("tulip");
            }
        }
    }

    @Test
    void checkNamesEachSettingThatStandsInTheWay() {
        try (PostgresServer server = Postgres.OLDEST.start(Map.of(
                        "wal_level",
                        "replica",
                        "max_replication_slots",
                        "0",
                        "synchronous_commit",
                        "local",
                        "synchronous_standby_names",
                        "ANY 1 (east, Millrace)"));
                Product product = new Product(
                        folder,
                        Postgres.database(server).address(),
                        Postgres.OLDEST.target().address())) {
            assertThat(product.start("check", "r.yaml").awaitExit(1))
                    .contains(
                            "wal_level = logical",
                            "max_replication_slots",
                            "synchronous_standby_names",
                            "Found 3 problems");
            assertThat(product.start("run", "r.yaml").awaitExit(1)).contains("wal_level = logical");
        }
    }

    @Test
    void stopsOnceTheSourceHasDiscardedItsLog() {
        try (PostgresServer server = Postgres.NEWEST.start(Map.of("max_slot_wal_keep_size", "1MB", "fsync", "off"))) {
            TestDatabase source = Postgres.database(server);
            source.sql(ITEMS);
            try (Product product = new Product(
                    folder, source.address(), Postgres.NEWEST.target().address())) {
                product.must("run", "r.yaml", "--once");
                assertThat(product.must("check", "r.yaml")).contains("exceeds 1MB");
                source.sql("UPDATE items SET note = 'b'; SELECT pg_switch_wal();".repeat(4) + "CHECKPOINT");
                assertThat(product.start("run", "r.yaml").awaitExit(1)).contains("invalidated", "refresh");
                assertThat(product.must("status", "r.yaml")).contains("invalidated");
            }
        }
    }

    @Test
    void followsASourceOntoANewTimeline() {
        try (PostgresServer server = Postgres.OLDEST.start(Map.of("fsync", "off"))) {
            TestDatabase source = Postgres.database(server);
            TestDatabase target = Postgres.OLDEST.target();
            source.sql(ITEMS);
            try (Product product = new Product(folder, source.address(), target.address())) {
                product.must("run", "r.yaml", "--once");
                source.sql("INSERT INTO items VALUES (2)");
                server.stop();
                server.writeFile("standby.signal", "");
                server.start();
                source.sql("SELECT pg_promote(); INSERT INTO items VALUES (3)");

                String stored = target.sql("SELECT log_position FROM millrace.replications")
                        .get(0);
                String move = "UPDATE millrace.replications SET log_position = ";
                target.sql(
                        move + "'" + source.sql("SELECT pg_current_wal_lsn()").get(0) + "'");
                assertThat(product.start("run", "r.yaml").awaitExit(1)).contains("promoted or restored");
                target.sql(move + "'" + stored + "'");
                product.must("run", "r.yaml", "--once");
                target.assertEqualTo(source, List.of());
            }
        }
    }

    /** The server takes no login without one. */
    private void takesPasswordsFromFilesAndTheEnvironment(Product product, PostgresServer server) {
        product.write("secret", server.password() + "\r\n");
        product.write("pgpass", "127.0.0.1:" + server.port() + ":*:postgres:" + server.password() + "\n");
        product.write(
                "own.yaml",
                "name: r\nsource: postgresql://postgres@${SOURCE_AT}\ntarget: postgresql://postgres:${file:secret}@${TARGET_AT}\n");
        product.environment()
                .putAll(Map.of("PGPASSFILE", folder.resolve("pgpass").toString(), "PGPASSWORD", "wrong"));
        product.must("run", "own.yaml", "--once");
        product.write("pgpass", "");
        product.environment().put("PGPASSWORD", server.password());
        product.must("check", "own.yaml");
    }

    /** Writes NAME.key and NAME.crt for the server, and returns a copy of the certificate. */
    private Path installCertificate(PostgresServer server, String name) throws Exception {
        Certificates pair = Certificates.create(folder, name);
        server.writeFile(name + ".key", pair.key());
        server.writeFile(name + ".crt", pair.certificate());
        return Files.writeString(folder.resolve(name + ".crt"), pair.certificate());
    }
}
