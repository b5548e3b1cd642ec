package millrace.embedded.duckdb;

import java.sql.Connection;
import java.sql.SQLException;
import millrace.api.connector.ReplicationException;
import millrace.sql.Policy;
import millrace.sql.Sql;

/** The cap on DuckDB's own memory. Unless the user has set it, it grows with the widest copy, all of whose columns a write holds at once. */
final class DuckMemory {
    private static final String PROPERTY = "millrace.duckdb.memory";

    static final Policy EXHAUSTED = new Policy(
            ReplicationException.Kind.FATAL,
            "allow DuckDB more, as in MILLRACE_JAVA_OPTS=-D" + PROPERTY + "=4GB. Nothing is lost");

    private static final int LEAST_MEBIBYTES = 512;
    private static final int MEBIBYTES_PER_COLUMN = 2;

    private volatile int mebibytes = LEAST_MEBIBYTES;

    /** All connections to one file have to be opened with the same. */
    static String atOpening() {
        return System.getProperty(PROPERTY, LEAST_MEBIBYTES + "MiB");
    }

    /** A transaction holds about half a mebibyte for each table that it has written, however small. Fewer at once would condense less. */
    static int tablesAtOnce() {
        return System.getProperty(PROPERTY) == null ? 2 * LEAST_MEBIBYTES : Integer.MAX_VALUE;
    }

    void makeRoomFor(int columns, Connection connection) throws SQLException {
        mebibytes = Math.max(mebibytes, columns * MEBIBYTES_PER_COLUMN);
        raise(connection);
    }

    /** The setting lasts only while the file is open. */
    void raise(Connection connection) throws SQLException {
        if (mebibytes > LEAST_MEBIBYTES && System.getProperty(PROPERTY) == null) {
            Sql.execute(connection, "SET memory_limit = '" + mebibytes + "MiB'");
        }
    }
}
