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

/** Runs a process for each file, and does what its errors ask for. */
final class Operator {
    private static final Pattern ERROR = Pattern.compile("(?m)^(\\[.*] )?error:");

    private final Product product;
    private final Map<String, Product.Running> running = new LinkedHashMap<>();
    private int stops;

    Operator(Product product, List<String> files) {
        this.product = product;
        files.forEach(this::start);
    }

    void start(String file) {
        running.put(file, product.start("run", file));
    }

    void kill(String file) {
        running.get(file).kill();
    }

    /** Starts a second process, and kills the first after a while. */
    void handOver(String file, Runnable meanwhile) {
        Product.Running first = running.get(file);
        start(file);
        meanwhile.run();
        first.kill();
    }

    boolean hasStopped() {
        return running.values().stream()
                .anyMatch(process ->
                        !process.process().isAlive() || ERROR.matcher(process.output()).find());
    }

    /** Starts again each process that has stopped with an error, which has to match, after the remedy for its file. */
    void mend(String error, Consumer<String> remedy) {
        for (String file : List.copyOf(running.keySet())) {
            Product.Running process = running.get(file);
            if (ERROR.matcher(process.output()).find()) {
                // With a list of targets, it goes on for the others.
                process.kill();
                if (!Pattern.compile(error).matcher(process.output()).find()) {
                    throw new IllegalArgumentException("a stop that does not say " + error + ":\n" + process.output());
                }
                stops++;
                remedy.accept(file);
                start(file);
            }
        }
    }

    /** How many clear stops it has mended. */
    int stops() {
        return stops;
    }

    String output() {
        return running.values().stream().map(Product.Running::output).collect(joining("\n"));
    }

    void stopAll() {
        running.values().forEach(Product.Running::stop);
    }
}
