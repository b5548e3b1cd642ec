package millrace.app.commands;

import java.io.IOException;
import java.util.concurrent.Callable;
import millrace.api.target.Progress;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.app.show.DiagnosisText;
import millrace.engine.diagnose.Diagnosis;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code millrace diagnose}. */
@Command(
        name = "diagnose",
        description = "Ranks tables by lasting compensation, and says why it happens and what to do.",
        footer = "  millrace diagnose shop.yaml")
public final class DiagnoseCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    ReplicationArguments arguments = new ReplicationArguments();

    public DiagnoseCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        return Each.of(arguments.read().targets(), console, this::call);
    }

    private int call(ReplicationSpec spec) {
        console.print(spec.endpoints().withBoth((source, target) -> {
            Progress progress = target.progress();
            return progress == null || progress.bookmark() == null
                    ? spec.name() + " has not been run, so there is nothing to diagnose."
                    : DiagnosisText.of(Diagnosis.of(source, target, spec.settings(), progress));
        }));
        return 0;
    }
}
