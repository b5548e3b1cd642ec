package millrace.app.commands;

import java.io.IOException;
import java.util.Set;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.app.file.Topology;
import millrace.app.file.WrongInputException;
import millrace.app.show.VerifyReport;
import millrace.engine.Cutover;
import millrace.engine.Replication;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code millrace cutover}. */
@Command(
        name = "cutover",
        description = "Drains the log, adds foreign keys and sets the counters, so that the target can take over.",
        footer = {"  millrace cutover shop.yaml --prepare", "  millrace cutover shop.yaml"})
public final class CutoverCommand extends ReplicationCommand {
    @Option(
            names = "--prepare",
            description = "Do the slow work while the source is still written, and list what is not copied.")
    boolean prepare;

    public CutoverCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException {
        Topology topology = arguments.read();
        return forEach(topology.targets(), spec -> call(spec, topology.capture()));
    }

    private int call(ReplicationSpec spec, @Nullable ReplicationSpec capture) {
        if (spec.endpoints().reverse() != null) {
            throw new WrongInputException(
                    "with `mode: sync` the target takes writes already, and the source's counters would"
                            + " give both sides the same keys. Move the application, `run --once`, and `drop` the replication");
        }
        Cutover cutover = new Cutover(spec.endpoints(), spec.settings(), console, () -> {
            if (capture != null) {
                new Replication(capture.endpoints(), capture.settings(), console).run(true);
            }
        });
        Cutover.Report report = prepare ? cutover.prepare() : cutover.finish();
        report.leftOut().forEach(console::print);
        console.print("Not copied, and yours to bring over: roles and grants"
                + (report.uncopied().isEmpty() ? "." : ", and"));
        report.uncopied().forEach(thing -> console.print("  " + thing));
        if (!report.faults().isEmpty()) {
            console.print(new VerifyReport(report.faults(), Set.of()).text());
            console.print("The target is not ready.");
            return 1;
        }
        console.print(
                prepare
                        ? "Prepared. Stop the application's writes, and run `millrace cutover`."
                        : "The target can take over. Run `millrace drop` to end the replication, and point the application at it.");
        return 0;
    }
}
