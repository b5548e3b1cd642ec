package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import millrace.testkit.Breadth;
import millrace.testkit.Engine;
import millrace.testkit.Eventually;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A file's backup can be put back with no connection ending, and under the same epoch. */
class RestoredFileTest {
    @Test
    @Breadth.OnlyWithAll
    void aRunNoticesThatItsTargetHasGoneBack(@TempDir Path folder) throws SQLException {
        Path backup = folder.resolve("backup.db");
        try (TestDatabase source = Engine.POSTGRESQL.source();
                TestDatabase target = Engine.SQLITE.target();
                Product product = new Product(folder, source.address(), target.address())) {
            source.sql("CREATE TABLE items (id int PRIMARY KEY, written pg_lsn DEFAULT pg_current_wal_insert_lsn())");
            Product.Running running = product.start("run", "r.yaml");
            running.awaitOutput("Following");
            command(target, "backup to " + backup);
            source.sql("INSERT INTO items VALUES (1)");
            Eventually.gives(target, "SELECT count(*) FROM items", "1");
            Eventually.gives(
                    source,
                    "SELECT confirmed_flush_lsn > written FROM items, pg_replication_slots WHERE database = current_database()",
                    "t");
            command(target, "restore from " + backup);
            source.sql("INSERT INTO items VALUES (2)");
            assertThat(running.awaitExit(1)).contains("the target was restored from a backup");
        }
    }

    /** The driver's own words for SQLite's backup API. */
    private static void command(TestDatabase database, String words) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(words);
        }
    }
}
