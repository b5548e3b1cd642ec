package millrace.app;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import millrace.testkit.Breadth;
import millrace.testkit.Postgres;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class OldestCasesTest {
    /** Those that lean on the server's own ways. */
    @TestFactory
    List<DynamicTest> oldestToOldest(@TempDir Path scratch) throws IOException {
        return Cases.of(
                scratch,
                Breadth.ALL_ROUTES ? "^(postgres|schema|values)/" : "^(postgres|values)/",
                Postgres.OLDEST,
                Postgres.OLDEST);
    }

    @TestFactory
    List<DynamicTest> valuesFromOldestToNewest(@TempDir Path scratch) throws IOException {
        return Cases.of(scratch, "values", Postgres.OLDEST, Postgres.NEWEST);
    }
}
