package millrace.app.commands;

import java.io.IOException;
import java.util.List;
import millrace.api.connector.ReplicationException;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;

/** Carries a command out for each of a file's replications. */
final class Each {
    private Each() {}

    @FunctionalInterface
    interface Command {
        int call(ReplicationSpec spec) throws IOException;
    }

    /** One that fails says so, and the others go on. Returns the worst exit status. */
    static int of(List<ReplicationSpec> specs, Console console, Command command) throws IOException {
        if (specs.size() == 1) {
            return command.call(specs.get(0));
        }
        int worst = 0;
        for (ReplicationSpec spec : specs) {
            console.info("For " + spec.target() + ":");
            try {
                worst = Math.max(worst, command.call(spec));
            } catch (ReplicationException e) {
                console.failed(e);
                worst = Math.max(worst, 1);
            }
        }
        return worst;
    }
}
