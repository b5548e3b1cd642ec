package millrace.app.commands;

import java.io.IOException;
import java.util.concurrent.Callable;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.engine.Pausing;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code millrace resume}. */
@Command(
        name = "resume",
        description = "Lets a paused replication go on. Compensation counts as catch-up until it has caught up.",
        footer = "  millrace resume shop.yaml")
public final class ResumeCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    ReplicationArguments arguments = new ReplicationArguments();

    public ResumeCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        return Each.of(arguments.read().targets(), console, this::call);
    }

    private int call(ReplicationSpec spec) {
        console.print(
                spec.endpoints().withBoth(Pausing::resume)
                        ? "Resumed " + spec.name() + "."
                        : spec.name() + " is not paused.");
        return 0;
    }
}
