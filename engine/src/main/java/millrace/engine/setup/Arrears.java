package millrace.engine.setup;

import static java.util.Objects.requireNonNullElse;

import millrace.api.connector.Problem;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.target.Destination;
import millrace.api.target.TableProgress;
import org.jspecify.annotations.Nullable;

/**
 * The changes that a history is owed before it is loaded again. A load passes over all that its snapshot holds, so such a table goes
 * on following the log in the phase of its reload, from its former snapshot up to the new one. One that has lost its place in the log
 * has no former snapshot, and is loaded at once.
 */
final class Arrears {
    private static final String SKIP =
            "go on without the changes that wait, by `millrace refresh FILE TABLE --skip-changes`";

    private Arrears() {}

    static boolean areOwed(Settings settings, Table table, TableProgress state) {
        return state.phase().isReload()
                && state.since() != null
                && settings.tables().keepsChanges(table);
    }

    /** For a table that is gone, and so cannot be loaded. {@code stale} is why a stream could not follow it, if one tried. */
    static Problem lostWithTable(TableName name, TableProgress state, @Nullable String stale) {
        return new Problem(
                name,
                "it was dropped or renamed at the source, and " + state.copy() + " has to get its last changes, but "
                        + requireNonNullElse(stale, "any that the log has cannot be read without the table"),
                "if it was renamed, give the new name the same options under `tables`. Or go on without them, by giving the"
                        + " table `skip: true` there. Its history stays");
    }

    /** For when they cannot be had. */
    static Problem lost(Destination destination, String cause) {
        return new Problem(
                destination.table().name(),
                destination.name() + " has to get every change, and cannot: " + cause,
                SKIP);
    }
}
