package millrace.app.commands;

import java.io.IOException;
import java.util.concurrent.Callable;
import millrace.app.console.Console;
import millrace.app.file.FileSchema;
import picocli.CommandLine.Command;

/** {@code millrace schema}. */
@Command(
        name = "schema",
        description = "Prints the replication file's JSON Schema, for an editor.",
        footer = "  millrace schema > millrace.schema.json")
public final class SchemaCommand implements Callable<Integer> {
    private final Console console;

    public SchemaCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        console.print(FileSchema.json());
        return 0;
    }
}
