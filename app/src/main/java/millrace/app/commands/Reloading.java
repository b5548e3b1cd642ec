package millrace.app.commands;

import java.util.Collection;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import millrace.api.connector.ReplicationException;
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

    static Requests of(Collection<TableName> tables, TableProgress.Phase phase) {
        return new Requests(
                tables.stream().distinct().collect(Collectors.toMap(Function.identity(), table -> phase)), false);
    }

    /** Returns false if a signal ended the wait. The requests then stay for the next run. */
    static boolean carryOut(ReplicationSpec spec, Requests requests, Console console) {
        Replication replication = new Replication(spec.endpoints(), spec.settings(), console);
        Shutdown.guard(replication::stop, replication::abort);
        boolean done = replication.carryOut(requests);
        if (!done) {
            console.info("Stopped waiting. The running process, or the next run, will finish it.");
        }
        return done;
    }

    /** A stop may be the very reason for the request that follows. */
    static void catchUpIfPossible(ReplicationSpec spec, Console console) {
        try {
            carryOut(spec, new Requests(Map.of(), false), console);
        } catch (ReplicationException e) {
            console.warn("The changes that wait could not be applied first: " + e.getMessage());
        }
    }
}
