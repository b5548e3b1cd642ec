package millrace.embedded.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import millrace.api.connector.Address;
import millrace.sql.Sql;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteDialectTest {
    @Test
    void aFileIsPutInWalModeOnceAnotherWriterHasCommitted(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("copy.db");
        CountDownLatch connecting = new CountDownLatch(1);
        FutureTask<String> mode = new FutureTask<>(() -> {
            try (SqliteDialect dialect = new SqliteDialect(Address.parse("sqlite:" + file), "target")) {
                connecting.countDown();
                return Sql.one(dialect.connect(), "PRAGMA journal_mode", row -> row.getString(1));
            }
        });
        try (Connection other = DriverManager.getConnection("jdbc:sqlite:" + file)) {
            Sql.execute(other, "BEGIN IMMEDIATE");
            new Thread(mode).start();
            connecting.await();
            TimeUnit.MILLISECONDS.sleep(300);
            Sql.execute(other, "COMMIT");
        }
        assertThat(mode.get()).isEqualTo("wal");
    }
}
