package millrace.app.commands;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import millrace.api.connector.Stage;
import millrace.app.console.Console;
import millrace.app.file.Place;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code millrace register}. */
@Command(
        name = "register",
        description = "Makes a CCD table that another program fills a source.",
        footer =
                "  millrace register stage:postgresql://dw@db2/stage feed --as widgets --key id --complete --condensed")
public final class RegisterCommand implements Callable<Integer> {
    private final Console console;

    @Parameters(index = "0", paramLabel = "stage:URL", description = "The database that holds it.")
    String stage = "";

    @Parameters(index = "1", paramLabel = "CCD", description = "Its name, in the default schema.")
    String ccd = "";

    @Option(
            names = "--as",
            paramLabel = "TABLE",
            description = "The name by which subscribers know it. Default: its own.")
    @Nullable
    String as;

    @Option(
            names = "--key",
            required = true,
            split = ",",
            paramLabel = "COLUMN",
            description = "The columns that tell its source's rows apart.")
    List<String> key = new ArrayList<>();

    @Option(names = "--complete", description = "It has every row, so that subscribers can load from it.")
    boolean complete;

    @Option(names = "--condensed", description = "It has only each key's last change.")
    boolean condensed;

    public RegisterCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        String table = requireNonNullElse(as, ccd);
        Place.parse(stage, "the stage")
                .asStage("the stage")
                .stage()
                .register(new Stage.External(
                        ccd, table, key.stream().map(String::strip).toList(), complete, condensed));
        console.print("Registered " + ccd + " as " + table
                + ". Subscribers read it up to its synchpoint in ibmsnap_register.");
        return 0;
    }
}
