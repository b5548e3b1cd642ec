package millrace.app.commands;

import java.util.Collection;
import java.util.function.Function;
import java.util.stream.Collectors;
import millrace.api.data.TableName;
import millrace.api.target.Requests;
import millrace.api.target.TableProgress;
import millrace.app.console.Console;
import millrace.app.console.Shutdown;
import millrace.app.file.ReplicationSpec;
import millrace.engine.Replication;

/** Has tables reloaded or repaired, for the commands that ask for that. */
final class Reloading {
    private Reloading() {}

    static Requests of(Collection<TableName> tables, Function<TableName, TableProgress.Phase> phaseOf) {
        return new Requests(tables.stream().distinct().collect(Collectors.toMap(Function.identity(), phaseOf)), false);
    }

    /** Returns false if a signal ended the wait. The requests then stay for the next run. */
    static boolean carryOut(ReplicationSpec spec, Requests requests, Console console) {
        boolean done = guarded(spec, console).carryOut(requests);
        if (!done) {
            console.info("Stopped waiting. The running process, or the next run, will finish it.");
        }
        return done;
    }

    /** Applies the changes that wait. Returns false if a signal ended that. */
    static boolean catchUp(ReplicationSpec spec, Console console) {
        boolean done = guarded(spec, console).settle();
        if (!done) {
            console.info("Stopped waiting. Nothing has been asked of the replication.");
        }
        return done;
    }

    private static Replication guarded(ReplicationSpec spec, Console console) {
        Replication replication = new Replication(spec.endpoints(), spec.settings(), console);
        Shutdown.guard(replication::stop, replication::abort);
        return replication;
    }
}
