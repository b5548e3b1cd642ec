package millrace.app.commands;

import java.io.IOException;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.target.Target;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.app.file.Topology;
import millrace.engine.Checkup;
import millrace.engine.connect.Reverse;
import millrace.engine.report.Words;
import millrace.engine.sync.SyncCheck;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code millrace check}. */
@Command(
        name = "check",
        description = "Lists all that would stop a run, each with the statement or setting that mends it.",
        footer = {"  millrace check shop.yaml", "  millrace check shop.yaml --fix"})
public final class CheckCommand extends ReplicationCommand {
    @Option(
            names = "--fix",
            description =
                    "Give source tables the replica identity that they need. Waits a second at most for each lock.")
    boolean fix;

    public CheckCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException {
        Topology topology = arguments.read();
        return forEach(
                topology.all(),
                spec -> call(topology.capture() == null ? spec : asItWillLoad(spec, topology.capture())));
    }

    /** A target that has not been run is checked against the source itself, since the stage may be empty. */
    private static ReplicationSpec asItWillLoad(ReplicationSpec spec, ReplicationSpec capture) {
        try (Target target = spec.endpoints().target().get()) {
            return target.progress() != null
                    ? spec
                    : new ReplicationSpec(
                            spec.name(), capture.source(), spec.target(), spec.settings(), spec.pruning(), null);
        }
    }

    private int call(ReplicationSpec spec) {
        spec.settings().conduct().global().recall(spec.endpoints(), console);
        Reverse reverse = spec.endpoints().reverse();
        return spec.endpoints().withBoth((source, target) -> {
            Checkup checkup = Checkup.of(source, target, spec.settings());
            if (fix) {
                checkup.problems().forEach(this::fix);
                if (reverse != null) {
                    SyncCheck.fix(reverse, source, target, spec.settings(), this::fix);
                }
                checkup = Checkup.of(source, target, spec.settings());
            }
            if (reverse != null && !checkup.tables().isEmpty()) {
                checkup = checkup.and(SyncCheck.of(reverse, source, target, spec.settings()));
            }
            checkup.warnings().forEach(console::warn);
            checkup.problems().forEach(problem -> console.print(problem + "\n"));
            console.print("The source keeps its log " + checkup.retention() + ".");
            console.print(
                    checkup.problems().isEmpty()
                            ? "Ready to replicate "
                                    + Words.count(checkup.tables().size(), "table") + "."
                            : "Found " + Words.count(checkup.problems().size(), "problem") + ".");
            return checkup.problems().isEmpty() ? 0 : 1;
        });
    }

    private void fix(Problem problem) {
        Runnable remedy = problem.fix();
        if (remedy != null) {
            try {
                remedy.run();
                console.print("Fixed " + problem.table() + ": " + problem.cause() + ".");
            } catch (ReplicationException e) {
                console.error(String.valueOf(e.getMessage()));
            }
        }
    }
}
