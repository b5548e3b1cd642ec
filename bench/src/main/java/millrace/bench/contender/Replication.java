package millrace.bench.contender;

import java.io.IOException;
import java.util.OptionalLong;

/** A contender that is attached to one source and one target. */
public interface Replication extends AutoCloseable {
    /** Begins to follow the log, and returns at once. */
    void start() throws IOException;

    /** Throws {@link ContenderFailure} if it has given up. */
    void requireRunning() throws IOException;

    /** Its peak resident memory since it started, in bytes, where that can be measured. */
    OptionalLong peakMemory();

    /** Stops it. */
    @Override
    void close();
}
