package millrace.connect.source;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import millrace.api.connector.Daemons;
import millrace.api.connector.ReplicationException;
import millrace.api.target.Target;
import millrace.app.console.Console;
import millrace.app.file.Place;
import millrace.app.file.ReplicationSpec;
import millrace.connect.Shell;
import millrace.engine.Replication;
import millrace.engine.connect.Endpoints;
import millrace.kafka.envelope.Provenance;
import millrace.kafka.target.KafkaTarget;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs the replication on a thread of its own, and hands the worker what that sends. */
public final class MillraceSourceTask extends SourceTask {
    private static final Duration LONGEST_END = Duration.ofSeconds(4);

    private final Conveyor conveyor = new Conveyor();
    private CompletableFuture<Boolean> run = new CompletableFuture<>();
    private @Nullable Replication replication;
    private @Nullable Watermarks watermarks;
    private @Nullable Passing committed;

    @Override
    public String version() {
        return Shell.VERSION;
    }

    @Override
    public void start(Map<String, String> given) {
        if (context.transactionContext() == null) {
            throw new ConnectException("set exactly.once.source.support=enabled in the workers' settings");
        }
        SourceSettings asked = SourceSettings.of(given);
        Offsets offsets = new Offsets(context.offsetStorageReader(), asked);
        Watermarks marks = new Watermarks(offsets);
        watermarks = marks;
        // The target only has to be another engine than the source.
        ReplicationSpec spec = ReplicationSpec.between(
                        asked.source(), Place.parse("kafka://worker/" + asked.topicPrefix(), "target"))
                .with(asked.settings());
        Endpoints usual = spec.endpoints();
        Supplier<Target> target = () -> new KafkaTarget(
                new WorkerOutlet(conveyor, offsets, marks, asked.timeOut()),
                asked.name(),
                Provenance.of(asked.topicPrefix(), asked.source().address()));
        Replication own = new Replication(
                new Endpoints(usual.source(), usual.textSource(), target, usual.mapped(), null),
                spec.settings(),
                Console.loggingTo(LoggerFactory.getILoggerFactory()).running(asked.name()));
        replication = own;
        run = CompletableFuture.supplyAsync(() -> own.run(false), Daemons.onePerTask("connector"));
    }

    @Override
    public List<SourceRecord> poll() throws InterruptedException {
        try {
            run.getNow(false);
        } catch (CompletionException e) {
            Throwable cause = requireNonNull(e.getCause());
            throw new ConnectException(cause.getMessage(), cause instanceof ReplicationException ? null : cause);
        }
        return conveyor.take(context.transactionContext());
    }

    @Override
    public void commitRecord(SourceRecord record, @Nullable RecordMetadata metadata) {
        Passing passing = (Passing) record;
        if (passing.role == Passing.Role.COMMIT) {
            committed = passing;
        } else if (passing.role == Passing.Role.ROW && metadata != null && metadata.hasOffset()) {
            requireNonNull(watermarks).pass(metadata);
        }
    }

    /** Follows the last {@link #commitRecord} of a transaction. */
    @Override
    public void commit() {
        if (committed != null) {
            conveyor.confirm(committed);
        }
    }

    /** The worker undoes what was not committed. */
    @Override
    public void stop() {
        conveyor.close();
        if (replication != null) {
            replication.abort();
            run.exceptionally(failure -> false)
                    .completeOnTimeout(false, LONGEST_END.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
    }
}
