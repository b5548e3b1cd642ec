package millrace.app.commands;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import millrace.app.console.Console;
import millrace.app.file.WrongInputException;
import millrace.app.running.Jobs;
import millrace.app.script.ScriptFile;
import millrace.engine.script.Script;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code millrace run}. */
@Command(
        name = "run",
        description = "Creates what is missing, loads it, then follows the log until stopped.",
        footer = {
            "  millrace run shop.yaml",
            "  millrace run shop.yaml crm.yaml more-files/",
            "  millrace run postgresql://app@db1/shop postgresql://dw@db2/shop --tables orders,lines --once"
        })
public final class RunCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    ReplicationArguments arguments = new ReplicationArguments();

    @Option(names = "--once", description = "Exit once all that was committed before the start is applied.")
    boolean once;

    @Option(
            names = "--global-script",
            paramLabel = "FILE",
            description = "A script that gets every replication's events, after that one's own.")
    @Nullable
    String globalScript;

    public RunCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        return new Jobs(arguments.readAll(), globalScript == null ? null : script(globalScript), console, once).run();
    }

    private static Script script(String text) {
        try {
            return ScriptFile.parse(text, Path.of("")).script();
        } catch (IllegalArgumentException e) {
            throw new WrongInputException("--global-script: " + e.getMessage());
        }
    }
}
