package millrace.bench.contender;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import millrace.bench.database.Database;

/** One replicated row that is changed last, so that its arrival shows, for any contender, that the rest has arrived. */
public final class FinishLine {
    public static final String TABLE = "finish_line";

    // Waiting inside the server costs the race less than polling it. Each commit lets old row versions be pruned.
    private static final String AWAIT_LAP = """
            DO $$ BEGIN
                FOR look IN 1..200 LOOP
                    EXIT WHEN (SELECT lap FROM finish_line) = %s;
                    PERFORM pg_sleep(0.01);
                    COMMIT;
                END LOOP;
            END $$""";

    private final String lap;

    private FinishLine(String lap) {
        this.lap = lap;
    }

    public static void createTable(Database database) {
        database.execute("CREATE TABLE finish_line (id int PRIMARY KEY, lap int NOT NULL)");
    }

    /** Draws a line after all that is committed. Its own commit is synchronous, and so flushes the log. */
    public static FinishLine draw(Database source) {
        return new FinishLine(source.query("""
                INSERT INTO finish_line VALUES (1, 1) ON CONFLICT (id) DO UPDATE SET lap = finish_line.lap + 1
                RETURNING lap
                """).get(0));
    }

    /** Logs a change that alters nothing. */
    public static void touch(Database source) {
        source.execute("UPDATE finish_line SET lap = lap");
    }

    /** Whether a record of its table, in Debezium's envelope, is the one that drew it. */
    public boolean isIn(String record) {
        return record.contains("\"lap\":" + lap + "}");
    }

    /** Waits until the line is visible at the target, and returns the {@link System#nanoTime} at which it was. */
    public long await(Database target, Replication replication, Duration limit) throws IOException, SQLException {
        Deadline deadline = new Deadline(limit, "the last change to arrive");
        try (Connection connection = target.connect();
                Statement statement = connection.createStatement()) {
            while (true) {
                statement.execute(AWAIT_LAP.formatted(lap));
                try (ResultSet arrived = statement.executeQuery("SELECT FROM finish_line WHERE lap = " + lap)) {
                    if (arrived.next()) {
                        return System.nanoTime();
                    }
                }
                replication.requireRunning();
                deadline.requireTimeLeft();
            }
        }
    }
}
