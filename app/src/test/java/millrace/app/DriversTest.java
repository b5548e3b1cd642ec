package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import millrace.testkit.Engine;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Databases that are reached by a {@code jdbc:} address. */
class DriversTest {
    @TempDir
    Path folder;

    @Test
    void aDriverIsTakenFromTheFolderAndNoPasswordIsShown() throws IOException {
        String copy = "jdbc:h2:" + folder.resolve("copy") + ";USER=sa;PASSWORD=";
        try (TestDatabase source = Engine.POSTGRESQL.source();
                Product product = new Product(folder, source.address(), copy + "tulip")) {
            source.sql("CREATE TABLE items (id int PRIMARY KEY); INSERT INTO items VALUES (1)");
            Path driver = product.removeLibrary("h2");
            assertThat(product.start("check", "r.yaml").awaitExit(1))
                    .contains("no driver takes", "drivers")
                    .doesNotContain("tulip");
            Files.copy(driver, Files.createDirectory(folder.resolve("drivers")).resolve("h2.jar"));
            assertThat(product.must("run", "r.yaml", "--once")).contains("Loaded 1 row");
            source.sql("INSERT INTO items VALUES (2)");
            assertThat(product.must("run", "r.yaml", "--once")).contains("Applied 1 change");
            product.address("TARGET", copy + "daisy");
            assertThat(product.start("check", "r.yaml").awaitExit(1))
                    .contains("check the user")
                    .doesNotContain("daisy");
        }
    }

    @Test
    void aTargetThatTakesAnEmptyTextForNullIsRefusedEvenOnceItIsSetUp() {
        TestDatabase target = Engine.H2.target();
        try (TestDatabase source = Engine.POSTGRESQL.source()) {
            source.sql("CREATE TABLE items (id int PRIMARY KEY, note text)");
            Runs.once(source, target);
            source.sql("INSERT INTO items VALUES (1, '')");

            target.sql("SET MODE Oracle");
            assertThatThrownBy(() -> Runs.once(source, target))
                    .hasMessageContainingAll("stores an empty text as NULL", "switch it off");

            target.sql("SET MODE Regular");
            Runs.once(source, target);
            assertThat(target.sql("SELECT id, length(note) FROM items")).containsExactly("1|0");
        }
    }

    @Test
    void aLockOnTheTargetsCatalogIsWaitedOut() throws SQLException {
        TestDatabase target = Engine.DERBY.target();
        try (TestDatabase source = Engine.POSTGRESQL.source();
                Product product = new Product(folder, source.address(), target.address());
                Connection locking = target.connect()) {
            source.sql("CREATE TABLE items (id int PRIMARY KEY); INSERT INTO items VALUES (1)");
            target.sql("CALL SYSCS_UTIL.SYSCS_SET_DATABASE_PROPERTY('derby.locks.waitTimeout', '0')");
            locking.setAutoCommit(false);
            locking.createStatement().execute("CREATE TABLE other (id int)");

            Product.Running running = product.start("run", "r.yaml");
            running.awaitOutput("Trying again");
            locking.rollback();
            running.awaitOutput("Loaded 1 row");
        }
    }

    @Test
    void aSqliteSourceKeepsItsValuesOrStops() {
        TestDatabase source = Engine.SQLITE.source();
        TestDatabase target = Engine.POSTGRESQL.target();
        source.sql(
                "CREATE TABLE items (id INTEGER PRIMARY KEY, raw BLOB, exact NUMERIC, ratio REAL, day DATE);"
                        + " INSERT INTO items VALUES (9007199254740993, X'00FF', 9007199254740993, 0.30000000000000004, '2020-01-01')");
        try (Product product = new Product(folder, "jdbc:" + source.address(), target.address())) {
            product.must("run", "r.yaml", "--once");
            assertThat(target.sql("SELECT * FROM items"))
                    .containsExactly("9007199254740993|\\x00ff|9007199254740993|0.30000000000000004|2020-01-01");
            source.sql("CREATE TABLE mixed (n INTEGER); INSERT INTO mixed VALUES ('many')");
            assertThat(product.start("run", "r.yaml", "--once").awaitExit(1)).contains("mixed", "no INTEGER: many");
        }
    }
}
