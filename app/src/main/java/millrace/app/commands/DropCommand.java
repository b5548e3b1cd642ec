package millrace.app.commands;

import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.target.Progress;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.engine.report.Words;
import millrace.engine.sync.SyncCheck;
import millrace.engine.sync.WayBack;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code millrace drop}. */
@Command(
        name = "drop",
        description =
                "Removes the replication's control rows, and its slot and publication if it has them. The copied tables stay.",
        footer = "  millrace drop shop.yaml")
public final class DropCommand extends ReplicationCommand {
    @Option(
            names = "--force",
            description = "With mode: sync, drops it though the source lacks some of the target's changes.")
    boolean force;

    public DropCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException {
        return forEach(arguments.read().all(), this::call);
    }

    private int call(ReplicationSpec spec) {
        return spec.endpoints().withBoth((source, target) -> {
            Progress progress = target.progress();
            if (progress == null) {
                console.print("The target has no replication named " + spec.name() + ", so there is nothing to drop.");
            } else {
                boolean wasSetUp = progress.bookmark() != null;
                Optional<WayBack> wayBack = Optional.ofNullable(spec.wayBack(progress));
                if (wayBack.isEmpty()) {
                    SyncCheck.confirmOneWay(target, progress.id());
                }
                // One that was cut short has passed this, and may have removed what it would go by.
                if (!force && !progress.dropping()) {
                    wayBack.ifPresent(back -> refuseIfAnyWait(() -> back.countWaiting(target)));
                }
                target.drop(id -> {
                    wayBack.ifPresent(back -> back.drop(target));
                    if (!source.log(id).release() && wasSetUp) {
                        console.warn(
                                spec.source() + " holds nothing for this replication. If another server was its source,"
                                        + " that one still keeps its log: drop its slot and publication whose names end in "
                                        + id);
                    }
                });
                console.print("Dropped the replication " + spec.name() + ". The copied tables stay.");
            }
            return 0;
        });
    }

    /** No change can arrive past a gap in the log, so that is only a warning. */
    private void refuseIfAnyWait(Supplier<Optional<Long>> count) {
        Optional<Long> waiting = Optional.of(0L);
        try {
            waiting = count.get();
        } catch (ReplicationException e) {
            if (e.kind() == ReplicationException.Kind.TRANSIENT) {
                throw e;
            }
            if (!e.names(Problem.RELOAD_ALL)) {
                throw new ReplicationException(
                        e.kind(),
                        "it is not known whether the source lacks changes of the target, so only `--force` drops it now: "
                                + e.getMessage(),
                        e);
            }
            console.warn(
                    "The source may lack some of the target's changes, whose log cannot be read: " + e.getMessage());
        }
        if (waiting.isEmpty() || waiting.get() > 0) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "the source lacks "
                            + waiting.map(changes -> Words.count(changes, "change"))
                                    .orElse("some changes") + " of the target, and would never get any that waits",
                    "give `millrace run FILE --once` first, or drop it with `--force`"));
        }
    }
}
