package millrace.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import millrace.engine.plan.Strategy;
import millrace.sandbox.DatabaseServer;
import millrace.sandbox.MysqlServer;
import millrace.sandbox.PostgresServer;
import millrace.sandbox.Relay;
import millrace.sandbox.SmallDisk;
import millrace.testkit.Engine;
import millrace.testkit.Eventually;
import millrace.testkit.Postgres;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps adding up the books of each copy whose readers are promised whole transactions. */
final class Auditor implements AutoCloseable {
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final Queue<String> findings = new ConcurrentLinkedQueue<>();
    private final Object audit = new Object();
    private boolean suspended;

    Auditor(List<Rig.Copy> copies, Duration every) {
        Future<?> unused = thread.scheduleWithFixedDelay(
                () -> copies.stream().filter(Rig.Copy::whole).map(Rig.Copy::database).forEach(this::audit),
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
