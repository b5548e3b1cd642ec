package millrace.bench.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import millrace.sandbox.PostgresBinaries;
import millrace.sandbox.PostgresServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FingerprintTest {
    private static final PostgresServer SERVER =
            PostgresServer.start(PostgresBinaries.newest(), Map.of("fsync", "off"));
    private static final Database DATABASE = new Database(SERVER, "postgres");

    @AfterAll
    static void stopServer() {
        SERVER.close();
    }

    @Test
    void ignoresTheOrderOfRowsAndTheNamesOfIndexes() {
        assertThat(differenceAfter("UPDATE notes SET id = id WHERE id = 1; ALTER INDEX by_id RENAME TO other"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UPDATE notes SET body = '' WHERE body IS NULL",
                "UPDATE notes SET id = 3 - id",
                "UPDATE notes SET body = 'b' WHERE id = 1",
                "INSERT INTO notes VALUES (2, NULL)",
                "TRUNCATE notes",
                "DROP INDEX by_id",
                "DROP TABLE notes"
            })
    void namesTheTableThatDiffers(String damage) {
        assertThat(differenceAfter(damage)).get().asString().startsWith("notes has 3 rows");
    }

    private static Optional<String> differenceAfter(String change) {
        DATABASE.execute("""
                DROP TABLE IF EXISTS notes;
                CREATE TABLE notes (id int, body text);
                CREATE INDEX by_id ON notes (id);
                INSERT INTO notes VALUES (1, 'a'), (1, 'a'), (2, NULL)
                """);
        Fingerprint before = Fingerprint.of(DATABASE);
        DATABASE.execute(change);
        return before.differenceFrom(Fingerprint.of(DATABASE));
    }
}
