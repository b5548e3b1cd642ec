package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import millrace.testkit.Engine;
import millrace.testkit.TestDatabase;

/** Keeps adding up the books of each copy whose readers are promised whole transactions. */
final class Auditor implements AutoCloseable {
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final Queue<String> findings = new ConcurrentLinkedQueue<>();
    private final Object audit = new Object();
    private boolean suspended;

    Auditor(List<Rig.Copy> copies, Duration every) {
        Future<?> unused = thread.scheduleWithFixedDelay(
                () -> copies.stream()
                        .filter(Rig.Copy::whole)
                        .map(Rig.Copy::database)
                        .forEach(this::audit),
                0,
                every.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    void assertBalanced() {
        assertThat(findings).as("imbalances").isEmpty();
    }

    /** Tables that are reloaded need not agree with each other. */
    void lookAwayDuring(Runnable reload) {
        suspend(true);
        reload.run();
        suspend(false);
    }

    private void suspend(boolean now) {
        synchronized (audit) {
            suspended = now;
        }
    }

    private void audit(TestDatabase copy) {
        String snapshot = copy.engine() == Engine.H2
                ? "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SERIALIZABLE; "
                : "";
        synchronized (audit) {
            try {
                List<String> sum = suspended ? List.of("0") : copy.sql(snapshot + Bank.IMBALANCE);
                if (!sum.equals(List.of("0"))) {
                    findings.add(copy.engine() + " is off by " + sum + " at " + Instant.now());
                }
            } catch (RuntimeException e) {
                // Its server is down.
            }
        }
    }

    @Override
    public void close() {
        thread.shutdown();
        suspend(true);
    }
}
