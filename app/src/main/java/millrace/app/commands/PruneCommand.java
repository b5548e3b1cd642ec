package millrace.app.commands;

import java.util.concurrent.Callable;
import millrace.api.connector.Stage;
import millrace.app.console.Console;
import millrace.app.file.Place;
import millrace.app.show.StageText;
import millrace.engine.report.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code millrace prune}. */
@Command(
        name = "prune",
        description =
                "Removes a stage's CD and UOW rows that every subscriber has applied, or that are older than its retention.",
        footer = "  millrace prune stage:postgresql://dw@db2/stage")
public final class PruneCommand implements Callable<Integer> {
    private final Console console;

    @Parameters(paramLabel = "stage:URL", description = "The stage's address.")
    String stage = "";

    public PruneCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        Stage.Pruned pruned =
                Place.parse(stage, "the stage").asStage("the stage").stage().prune(false);
        pruned.overtaken().forEach(subscriber -> console.warn(StageText.overtaken(subscriber)));
        console.print("Pruned " + Words.count(pruned.changes(), "change") + " in "
                + Words.count(pruned.transactions(), "transaction") + ".");
        return 0;
    }
}
