package millrace.app.commands;

import java.util.concurrent.Callable;
import millrace.api.source.Source;
import millrace.api.target.Target;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code millrace drop}. */
@Command(
        name = "drop",
        description = "Removes the replication's slot, publication and control rows. The copied tables stay.",
        footer = "  millrace drop shop.yaml")
public final class DropCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    ReplicationArguments arguments = new ReplicationArguments();

    public DropCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        ReplicationSpec spec = arguments.read();
        try (Source source = spec.endpoints().source().get();
                Target target = spec.endpoints().target().get()) {
            if (target.progress() == null) {
                console.print("The target has no replication named " + spec.name() + ", so there is nothing to drop.");
            } else {
                target.drop(id -> source.log(id).release());
                console.print("Dropped the replication " + spec.name() + ". The copied tables stay.");
            }
            return 0;
        }
    }
}
