package millrace.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.OptionalLong;
import millrace.bench.database.Database;

/** A subscription to all of a source's tables, with binary values, which is its fastest setting. */
final class Subscription implements Replication {
    // Waiting inside the server costs the race less than a login for each look.
    private static final String AWAIT_COPY = """
            DO $$ BEGIN
                FOR look IN 1..100 LOOP
                    EXIT WHEN NOT EXISTS (SELECT FROM pg_subscription_rel WHERE srsubstate NOT IN ('s', 'r'));
                    PERFORM pg_sleep(0.02);
                    COMMIT;
                END LOOP;
            END $$""";

    private final Database target;
    private final String name;

    private Subscription(Database target) {
        this.target = target;
        this.name = "built_in_" + target.name();
    }

    static Subscription create(Database source, Database target, boolean copyData) {
        Subscription subscription = new Subscription(target);
        source.execute("CREATE PUBLICATION " + subscription.name + " FOR TABLE " + String.join(", ", source.tables()));
        target.execute("""
                CREATE SUBSCRIPTION %1$s CONNECTION '%2$s' PUBLICATION %1$s
                WITH (enabled = false, binary = true, disable_on_error = true, copy_data = %3$s)
                """.formatted(subscription.name, source.address(), copyData));
        return subscription;
    }

    @Override
    public void start() {
        target.execute("ALTER SUBSCRIPTION " + name + " ENABLE");
    }

    /** Returns once each table is synchronised. The later state "ready" copies nothing more. */
    void awaitCopy(Deadline deadline) throws IOException {
        target.execute(AWAIT_COPY);
        while (!target.query("SELECT 1 FROM pg_subscription_rel WHERE srsubstate NOT IN ('s', 'r')")
                .isEmpty()) {
            requireRunning();
            deadline.requireTimeLeft();
            target.execute(AWAIT_COPY);
        }
    }

    @Override
    public void requireRunning() throws IOException {
        if (!target.query("SELECT subenabled FROM pg_subscription WHERE subname = '" + name + "'")
                .equals(List.of("t"))) {
            String lastError = new String(Files.readAllBytes(target.server().log()), UTF_8)
                    .lines()
                    .filter(line -> line.contains("ERROR:"))
                    .reduce("the subscription was disabled", (earlier, later) -> later);
            throw new ContenderFailure("failed", lastError);
        }
    }

    @Override
    public OptionalLong peakMemory() {
        return target
                .query("SELECT pid FROM pg_stat_subscription WHERE pid IS NOT NULL AND subname = '" + name + "'")
                .stream()
                .flatMapToLong(pid -> PeakMemory.of(Long.parseLong(pid)).stream())
                .reduce(Long::sum);
    }

    @Override
    public void close() {
        target.execute("ALTER SUBSCRIPTION " + name + " DISABLE");
    }
}
