package millrace.app.commands;

import java.io.IOException;
import millrace.api.target.Progress;
import millrace.api.target.Target;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.engine.Pausing;
import picocli.CommandLine.Command;

/** {@code millrace pause}. */
@Command(
        name = "pause",
        description =
                "Stops applying changes after a whole transaction, and returns then. The changes wait at the source.",
        footer = "  millrace pause shop.yaml")
public final class PauseCommand extends ReplicationCommand {
    public PauseCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException {
        return forEachTarget(this::call);
    }

    private int call(ReplicationSpec spec) {
        try (Target target = spec.endpoints().target().get()) {
            Progress progress = Pausing.pause(target, console);
            console.print("Paused " + spec.name() + ". "
                    + (progress.bookmark() == null
                            ? "It has not been set up yet: its first run will do that, and then wait for `millrace resume`."
                            : "The source keeps its log until `millrace resume`."));
        }
        return 0;
    }
}
