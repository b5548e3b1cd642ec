package millrace.app.commands;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import millrace.api.data.TableName;
import millrace.api.target.TableProgress;
import millrace.api.target.Target;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.app.show.VerifyReport;
import millrace.engine.Cutover;
import millrace.engine.verify.Finding;
import millrace.engine.verify.Verifier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code millrace verify}. */
@Command(
        name = "verify",
        description = "Compares source and target while both change, and lists or mends the rows that differ.",
        footer = {"  millrace verify shop.yaml", "  millrace verify shop.yaml --repair"})
public final class VerifyCommand extends ReplicationCommand {
    @Option(names = "--repair", description = "Make the rows that differ equal to the source's, and compare again.")
    boolean repair;

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    public VerifyCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException {
        return forEachTarget(this::call);
    }

    private int call(ReplicationSpec spec) throws IOException {
        List<Finding> findings = Verifier.verify(spec.endpoints(), spec.settings(), table -> true, console);
        Set<TableName> differing =
                findings.stream().filter(Finding::differs).map(Finding::table).collect(Collectors.toSet());
        if (!differing.isEmpty()) {
            Cutover.doubt(spec.endpoints(), console);
        }
        Set<TableName> repaired = new TreeSet<>();
        if (repair
                && !differing.isEmpty()
                && Reloading.carryOut(spec, Reloading.of(differing, table -> TableProgress.Phase.REPAIRING), console)) {
            Verifier.verify(spec.endpoints(), spec.settings(), differing::contains, console).stream()
                    .filter(finding -> finding.isEqual() || isAsScriptLeftIt(finding, spec))
                    .forEach(finding -> repaired.add(finding.table()));
        }
        VerifyReport report = new VerifyReport(findings, repaired);
        console.print(json ? report.json(spec.name()) : report.text());
        return report.isSound() ? 0 : 1;
    }

    /** The repair has written every row anew through the events, so all that differs is their work, unless the target has refused some. */
    private static boolean isAsScriptLeftIt(Finding finding, ReplicationSpec spec) {
        if (!finding.differs() || !finding.scripted()) {
            return false;
        }
        try (Target target = spec.endpoints().target().get()) {
            return !Verifier.requireRun(target).quarantined().containsKey(finding.table());
        }
    }
}
