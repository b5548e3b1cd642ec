package millrace.app.commands;

import java.io.IOException;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.engine.Pausing;
import picocli.CommandLine.Command;

/** {@code millrace resume}. */
@Command(
        name = "resume",
        description = "Lets a paused replication go on. Compensation counts as catch-up until it has caught up.",
        footer = "  millrace resume shop.yaml")
public final class ResumeCommand extends ReplicationCommand {
    public ResumeCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException {
        return forEachTarget(this::call);
    }

    private int call(ReplicationSpec spec) {
        console.print(
                spec.endpoints().withBoth(Pausing::resume)
                        ? "Resumed " + spec.name() + "."
                        : spec.name() + " is not paused.");
        return 0;
    }
}
