package millrace.app.commands;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import millrace.api.target.Progress;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code millrace drop}. */
@Command(
        name = "drop",
        description =
                "Removes the replication's control rows, and its slot and publication if it has them. The copied tables stay.",
        footer = "  millrace drop shop.yaml")
public final class DropCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    ReplicationArguments arguments = new ReplicationArguments();

    public DropCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        return Each.of(arguments.read().all(), console, this::call);
    }

    private int call(ReplicationSpec spec) {
        return spec.endpoints().withBoth((source, target) -> {
            Progress progress = target.progress();
            if (progress == null) {
                console.print("The target has no replication named " + spec.name() + ", so there is nothing to drop.");
            } else {
                boolean wasSetUp = progress.bookmark() != null;
                target.drop(id -> {
                    Optional.ofNullable(spec.wayBack(progress)).ifPresent(back -> back.drop(target));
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
}
