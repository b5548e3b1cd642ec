package millrace.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Waits for what a replication brings about in its own time. The limit only ends a test that has failed. */
public final class Eventually {
    public static final Duration LIMIT = Duration.ofSeconds(90);

    private Eventually() {}

    public static void holds(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(LIMIT)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .pollInSameThread()
                .ignoreException(IllegalStateException.class)
                .untilAsserted(assertion);
    }

    public static void gives(TestDatabase database, String query, String... rows) {
        holds(() -> assertThat(database.sql(query)).as(query).containsExactly(rows));
    }
}
