package millrace.connect.sink;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import millrace.api.connector.Daemons;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.source.Source;
import millrace.api.source.Survey;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import millrace.api.target.Target;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.engine.Replication;
import millrace.engine.connect.Endpoints;
import millrace.engine.setup.Settings;
import millrace.engine.setup.Settings.LoadMode;
import millrace.engine.threads.Threads;
import millrace.kafka.source.KafkaSource;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One partition's replication, on a thread of its own. A replication of the topic comes first, which reads no record: its lock lets
 * one lane create the copy while the others wait, and it has run once it is stored as following.
 */
final class Lane {
    private static final Duration REST = Duration.ofSeconds(2);

    /** Another lane may have altered the copy at the same moment, or have yet to insert a row. A later try gets past both. */
    private static final int TRIES = 5;

    private static final Duration FORGIVEN_AFTER = Duration.ofMinutes(1);
    private static final Duration LONGEST_END = Duration.ofSeconds(10);

    final Inbox inbox;
    private final SinkSettings sink;
    private final TopicPartition partition;
    private final long unitBytes;
    private final Console console;
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private volatile @Nullable Replication current;
    private volatile @Nullable Throwable failure;

    private Lane(SinkSettings sink, TopicPartition partition, long unitBytes) {
        this.sink = sink;
        this.partition = partition;
        this.unitBytes = unitBytes;
        this.inbox = new Inbox(partition);
        this.console = Console.loggingTo(LoggerFactory.getILoggerFactory()).running(nameOfPartition());
    }

    static Lane start(SinkSettings sink, TopicPartition partition, long unitBytes) {
        Lane lane = new Lane(sink, partition, unitBytes);
        Daemons.named("lane").newThread(lane::run).start();
        return lane;
    }

    private void run() {
        try {
            int failures = 0;
            do {
                long began = System.nanoTime();
                try {
                    attempt();
                } catch (ReplicationException e) {
                    failures = System.nanoTime() - began > FORGIVEN_AFTER.toNanos() ? 0 : failures;
                    if (e.kind() != ReplicationException.Kind.TRANSIENT && ++failures == TRIES) {
                        throw e;
                    }
                    console.warn("Trying again: " + e.getMessage());
                }
            } while (!Threads.await(() -> stopping.await(REST.toMillis(), TimeUnit.MILLISECONDS)));
        } catch (RuntimeException | Error e) {
            failure = e;
        } finally {
            ended.complete(true);
        }
    }

    private void attempt() {
        Supplier<Source> table = () -> KafkaSource.ofTable(sink.source().address(), partition.topic());
        ReplicationSpec ofTopic = spec(sink.name() + "/" + partition.topic(), sink.load(), true);
        Survey survey = survey(table);
        // A topic may have no row yet, or be one of Debezium's others.
        boolean holdsTable =
                !survey.tables().isEmpty() || !survey.captureProblems().isEmpty();
        if (!isSetUp(ofTopic) && !(holdsTable && run(ofTopic, table, true))) {
            return;
        }
        // With no key, a row's delete may be in another partition than its insert. It then has to wait, and not be
        // dropped.
        boolean keyed = survey.tables().stream().anyMatch(found -> !found.key().isEmpty());
        run(
                spec(nameOfPartition(), LoadMode.NONE, keyed),
                () -> KafkaSource.ofPartition(sink.source().address(), partition, inbox),
                false);
    }

    private String nameOfPartition() {
        return sink.name() + "/" + partition.topic() + "/" + partition.partition();
    }

    private ReplicationSpec spec(String name, LoadMode load, boolean compensates) {
        Settings usual = Settings.DEFAULT;
        return ReplicationSpec.between(sink.source(), sink.target())
                .named(name)
                .with(new Settings(
                        usual.tables(),
                        load,
                        1,
                        compensates ? usual.compensate() : Set.of(),
                        usual.warnOnCompensation(),
                        usual.unfitValues(),
                        usual.schemaChanges(),
                        usual.onError(),
                        usual.apply().within(unitBytes, 1),
                        usual.conduct()));
    }

    private static boolean isSetUp(ReplicationSpec spec) {
        try (Target target = spec.endpoints().target().get()) {
            Progress progress = target.progress();
            return progress != null
                    && progress.tables().values().stream()
                            .anyMatch(table -> table.phase() == TableProgress.Phase.FOLLOWING);
        }
    }

    private Survey survey(Supplier<Source> table) {
        String prefix = sink.source().address().path() + ".";
        if (!partition.topic().startsWith(prefix)) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "the topic " + partition.topic() + " does not start with the source's prefix, " + prefix,
                    "leave it out of `topics` or `topics.regex`"));
        }
        try (Source source = table.get()) {
            return source.survey((name, inDefaultSchema) -> true, null);
        }
    }

    /** Returns false if it was stopped. */
    private boolean run(ReplicationSpec spec, Supplier<Source> source, boolean once) {
        Endpoints usual = spec.endpoints();
        Replication replication = new Replication(
                new Endpoints(source, source, usual.target(), usual.mapped(), null), spec.settings(), console);
        current = replication;
        return stopping.getCount() > 0 && replication.run(once);
    }

    void requireRunning() {
        Throwable cause = failure;
        if (cause != null) {
            throw new ConnectException(cause.getMessage(), cause instanceof ReplicationException ? null : cause);
        }
    }

    /** The target undoes what was not committed, and the next owner goes on from what was. */
    void abort() {
        stopping.countDown();
        Replication running = current;
        if (running != null) {
            running.abort();
        }
    }

    /** One that takes longer is connecting, and will apply nothing. */
    void awaitEnd() {
        ended.completeOnTimeout(false, LONGEST_END.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
