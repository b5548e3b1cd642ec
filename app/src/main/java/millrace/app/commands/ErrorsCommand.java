package millrace.app.commands;

import java.io.IOException;
import java.util.List;
import millrace.api.target.Progress;
import millrace.api.target.Refusal;
import millrace.api.target.Target;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.app.file.WrongInputException;
import millrace.app.show.RefusalsText;
import millrace.app.show.UpkeepJson;
import millrace.engine.report.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code millrace errors}. */
@Command(
        name = "errors",
        description = "Lists the changes that `on-error: quarantine` has set aside, applies them again, or drops them.",
        footer = {"  millrace errors shop.yaml", "  millrace errors shop.yaml --retry"})
public final class ErrorsCommand extends ReplicationCommand {
    private static final int MOST_LISTED = 10_000;

    @Option(
            names = "--retry",
            description = "Give their tables the rows that the source has now. What is refused again stays listed.")
    boolean retry;

    @Option(names = "--discard", description = "Forget them. Their rows stay as they are at the target.")
    boolean discard;

    @Option(names = "--json", description = "Print the list as one JSON object.")
    boolean json;

    public ErrorsCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException {
        if (retry && discard) {
            throw new WrongInputException("give --retry or --discard, but not both");
        }
        if (json && discard) {
            throw new WrongInputException("--discard lists nothing, so it does not go with --json");
        }
        return forEachTarget(this::call);
    }

    private int call(ReplicationSpec spec) throws IOException {
        try (Target target = spec.endpoints().target().get()) {
            if (discard) {
                console.print("Discarded " + Words.count(target.discardQuarantined(), "change") + ".");
                return 0;
            }
            Progress progress = target.progress();
            if (retry && progress != null && !progress.quarantined().isEmpty()) {
                if (!new Retrying(spec, target, console).carryOut()) {
                    return 1;
                }
                progress = target.progress();
            }
            List<Refusal> oldest = target.quarantined(MOST_LISTED);
            long all = progress == null ? 0 : progress.quarantinedInAll();
            console.print(json ? UpkeepJson.of(spec.name(), oldest, all) : RefusalsText.of(oldest, all));
        }
        return 0;
    }
}
