package millrace.bench.contender;

import java.io.IOException;
import java.time.Duration;
import java.util.OptionalLong;
import millrace.bench.database.Database;

/** A contender that also makes the first copy. */
public interface Loader extends Contender {
    /**
     * Copies the source, indexes included, into an empty database.
     *
     * @param createTables creates the source's tables at the target, for a loader that cannot
     * @return its peak resident memory in bytes, where that can be measured
     */
    OptionalLong load(Database source, Database target, Runnable createTables, Duration limit)
            throws IOException, InterruptedException;
}
