package millrace.app.commands;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import millrace.api.target.Target;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.app.file.WrongInputException;
import millrace.app.show.ConflictsReport;
import millrace.engine.sync.WayBack;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code millrace conflicts}. */
@Command(
        name = "conflicts",
        description =
                "Lists the conflicts that `mode: sync` has settled, each with both rows, the rule and the winner.",
        footer = {"  millrace conflicts shop.yaml", "  millrace conflicts shop.yaml --json --last 100000"})
public final class ConflictsCommand extends ReplicationCommand {
    @Option(names = "--last", paramLabel = "N", description = "List the newest so many. Default: 1000.")
    int last = 1_000;

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    public ConflictsCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException {
        if (last < 1) {
            throw new WrongInputException("--last is 1 or more");
        }
        return forEachTarget(this::call);
    }

    private int call(ReplicationSpec spec) throws IOException {
        if (spec.endpoints().reverse() == null) {
            throw new WrongInputException(spec.name() + " is one-way, and only `mode: sync` has conflicts");
        }
        WayBack back;
        try (Target target = spec.endpoints().target().get()) {
            back = spec.wayBack(target.progress());
        }
        ConflictsReport report = back == null
                ? new ConflictsReport(List.of(), Map.of())
                : new ConflictsReport(back.conflicts(last), back.countConflicts());
        console.print(json ? report.json(spec.name()) : report.text());
        return 0;
    }
}
