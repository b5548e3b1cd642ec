package millrace.app;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import millrace.testkit.Postgres;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class NewestCasesTest {
    @TestFactory
    List<DynamicTest> newestToNewest(@TempDir Path scratch) throws IOException {
        return Cases.of(scratch, "", Postgres.NEWEST, Postgres.NEWEST);
    }

    @TestFactory
    List<DynamicTest> valuesFromNewestToOldest(@TempDir Path scratch) throws IOException {
        return Cases.of(scratch, "values", Postgres.NEWEST, Postgres.OLDEST);
    }
}
