package millrace.app.commands;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import millrace.api.connector.ReplicationException;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import picocli.CommandLine.Mixin;

/** A command that is given a file or two addresses, and works on their replications one after another. */
abstract class ReplicationCommand implements Callable<Integer> {
    final Console console;

    @Mixin
    ReplicationArguments arguments = new ReplicationArguments();

    /** The work on one replication. Returns its exit status. */
    @FunctionalInterface
    interface Work {
        int on(ReplicationSpec spec) throws IOException;
    }

    ReplicationCommand(Console console) {
        this.console = console;
    }

    /** Runs it with no command line, as if a file with only this replication had been named, and then these words. */
    final int callFor(ReplicationSpec spec, List<String> rest) throws IOException {
        arguments = ReplicationArguments.of(spec, rest);
        return call();
    }

    @Override
    public abstract Integer call() throws IOException;

    /** Leaves out the capture of a list of targets. */
    final int forEachTarget(Work work) throws IOException {
        return forEach(arguments.read().targets(), work);
    }

    /** One that fails says so, and the others go on. Returns the worst exit status. */
    final int forEach(List<ReplicationSpec> specs, Work work) throws IOException {
        if (specs.size() == 1) {
            return work.on(specs.get(0));
        }
        int worst = 0;
        for (ReplicationSpec spec : specs) {
            console.info("For " + spec.target() + ":");
            try {
                worst = Math.max(worst, work.on(spec));
            } catch (ReplicationException e) {
                worst = Math.max(worst, console.failed(e));
            }
        }
        return worst;
    }
}
