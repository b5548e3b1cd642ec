package millrace.app.commands;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import millrace.api.target.Progress;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.app.show.DiagnosisText;
import millrace.app.show.UpkeepJson;
import millrace.engine.diagnose.Diagnosis;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code millrace diagnose}. */
@Command(
        name = "diagnose",
        description = "Ranks tables by lasting compensation, and says why it happens and what to do.",
        footer = "  millrace diagnose shop.yaml")
public final class DiagnoseCommand extends ReplicationCommand {
    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    public DiagnoseCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException {
        return forEachTarget(this::call);
    }

    private int call(ReplicationSpec spec) throws IOException {
        Optional<Diagnosis> diagnosis = spec.endpoints().withBoth((source, target) -> {
            Progress progress = target.progress();
            return progress == null || progress.bookmark() == null
                    ? Optional.empty()
                    : Optional.of(Diagnosis.of(source, target, spec.settings(), progress));
        });
        console.print(
                json
                        ? UpkeepJson.of(spec.name(), diagnosis.orElse(new Diagnosis(List.of(), 0, List.of())))
                        : diagnosis
                                .map(DiagnosisText::of)
                                .orElse(spec.name() + " has not been run, so there is nothing to diagnose."));
        return 0;
    }
}
