package millrace.app.commands;

import java.util.concurrent.Callable;
import millrace.app.console.Console;
import millrace.app.running.Jobs;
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

    public RunCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        return new Jobs(arguments.readAll(), console, once).run();
    }
}
