package millrace.app.commands;

import java.util.List;
import java.util.concurrent.Callable;
import millrace.app.console.Console;
import millrace.app.file.Topology;
import millrace.app.file.WrongInputException;
import millrace.app.running.Jobs;
import millrace.engine.script.GlobalScript;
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
            "  millrace run shop.yaml --console",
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
            description = "A script that gets every replication's events, after that one's own."
                    + " One that can change rows is remembered for later commands.")
    @Nullable
    String globalScript;

    @Option(names = "--no-global-script", description = "Go on without the global script that is remembered.")
    boolean noGlobalScript;

    @Mixin
    ConsoleOption web = new ConsoleOption();

    public RunCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        if (globalScript != null && noGlobalScript) {
            throw new WrongInputException("give --global-script or --no-global-script, but not both");
        }
        List<Topology> topologies = arguments.readAll();
        if (globalScript != null || noGlobalScript) {
            GlobalScript global = globalScript == null ? GlobalScript.NONE : started(globalScript);
            topologies =
                    topologies.stream().map(each -> each.with(() -> global)).toList();
        }
        String address = web.address();
        return address == null
                ? new Jobs(topologies, console, once).run()
                : Serving.run(topologies, once, arguments::readAfresh, address, console);
    }

    private GlobalScript started(String location) {
        try {
            Script script = arguments.globalScript(location);
            script.logTo(console::info);
            return GlobalScript.of(script);
        } catch (IllegalArgumentException e) {
            throw new WrongInputException("--global-script: " + e.getMessage());
        }
    }
}
