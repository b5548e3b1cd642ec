package millrace.engine.setup;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import millrace.api.connector.Problem;
import millrace.api.data.Bookmark;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.source.Evolution;
import millrace.api.source.Log;
import millrace.api.source.Omission;
import millrace.api.source.Past;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;

/**
 * Stops a history before it takes changes of which its log has left something out. Nothing can bring that back, so a user's request
 * for a reload tells it to go on with the rest.
 */
record Omissions(Settings settings, Progress progress, Log log) {
    Optional<Problem> stop(Evolution evolution, Past past) {
        Table table = evolution.table();
        Bookmark bookmark = progress.bookmark();
        if (bookmark == null || !isOwedAll(evolution) || table.shape().equals(past.shape())) {
            return Optional.empty();
        }
        return lack(table, log.omission(past, log.position(bookmark.position())))
                .map(lack -> new Problem(
                        table.name(),
                        "it has to get every change, and the stage " + lack,
                        "go on with what the stage has, by `millrace refresh FILE TABLE...` with each such table"));
    }

    boolean areWaived(Evolution evolution) {
        return Phase.isRefresh(progress.requests().reloadOf(evolution.former()));
    }

    /** One that is blocked has a stop of its own. */
    private boolean isOwedAll(Evolution evolution) {
        TableProgress state = requireNonNull(progress.tables().get(evolution.former()));
        return settings.tables().keepsChanges(evolution.table())
                && state.since() != null
                && state.phase() != Phase.BLOCKED;
    }

    private Optional<String> lack(Table table, Omission omission) {
        if (omission.changes()) {
            return Optional.of("may lack some, which it did not capture for a history or was told to go without");
        }
        List<String> excluded = settings.tables().optionsOf(table).rows().excluded();
        List<String> missed = omission.columns().stream()
                .filter(column -> !excluded.contains(column))
                .sorted()
                .toList();
        // An aggregate cannot be followed at all through a time without one of its own columns.
        return missed.isEmpty() || !(table.kind() instanceof TableKind.History)
                ? Optional.empty()
                : Optional.of("has some without the column " + String.join(" or ", missed)
                        + ", which it excluded for a time");
    }
}
