package millrace.engine.setup;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.source.Log;
import millrace.api.target.Destination;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;

/** What an agenda may not ask of a source that is replayed. That has no rows to fetch, and a load gives all of a table's mappings its log again. */
record Replays(Settings settings, Log log, Progress progress, Agenda agenda) {
    private static final String MEND_BY_HAND =
            "mend those rows in the copy and give `millrace errors FILE --discard`, or " + Problem.RELOAD
                    + ", after which it has only the topic's rows";

    List<Problem> problems() {
        List<Table> tables =
                agenda.destinations().stream().map(Destination::table).toList();
        Set<Table> loaded = loaded(tables);
        Set<Table> replayed = loaded.stream()
                .filter(table -> table.kind().loadsRows())
                .map(Table::origin)
                .collect(Collectors.toSet());
        return tables.stream()
                .flatMap(table -> againstRetry(table)
                        .or(() -> replayed.contains(table.origin())
                                ? againstReplay(table, loaded.contains(table))
                                : Optional.empty())
                        .stream())
                .toList();
    }

    /** For a table that a stream could not follow, for this cause. */
    static Problem cannotPass(Destination destination, String cause) {
        return new Problem(
                destination.table().name(),
                destination.name() + " cannot follow its topic (" + cause
                        + "), and a replay would come to the same record",
                destination.table().kind() instanceof TableKind.Aggregate sums && sums.base()
                        ? "do without its `min` and `max`, or take that mapping out of the file"
                        : "take that mapping out of the file. Under another `name` and with `load: none`, it goes on from now");
    }

    private Set<Table> loaded(List<Table> tables) {
        return Stream.of(
                        agenda.fresh().stream()
                                .map(Destination::table)
                                .filter(table -> settings.loadOf(table) != Settings.LoadMode.NONE),
                        agenda.revisions().stream()
                                .filter(revision -> revision.phase() != Phase.FOLLOWING)
                                .map(revision -> revision.destination().table()),
                        tables.stream()
                                .filter(table ->
                                        phaseOf(table).filter(Phase::isReload).isPresent()))
                .flatMap(some -> some)
                .collect(Collectors.toSet());
    }

    /** A repair removes the rows that the log no longer has. */
    private Optional<Problem> againstRetry(Table table) {
        Phase asked = progress.requests().tables().get(table.name());
        boolean refused = progress.quarantined().containsKey(table.name())
                && (asked == Phase.RETRYING || (asked == Phase.REPAIRING && log.lacksItsStart(table)));
        return refused
                ? Optional.of(new Problem(
                        table.name(),
                        "a retry has to replay its topic into an empty copy, and that could lose some of the copy's rows",
                        MEND_BY_HAND))
                : Optional.empty();
    }

    private Optional<Problem> againstReplay(Table table, boolean loaded) {
        boolean follows = phaseOf(table).filter(Phase.FOLLOWING::equals).isPresent();
        // To start over takes it out of that phase.
        if (table.kind() instanceof TableKind.Aggregate sums && !sums.base() && (follows || hasCounted(table))) {
            return Optional.of(new Problem(
                    table.name(),
                    "another mapping has to be loaded from its topic, and this one would count every change again",
                    "move this mapping to a replication of its own, with `load: none`"));
        }
        return loaded || !follows
                ? Optional.empty()
                : Optional.of(Problem.loadedInPart(table.origin().name()));
    }

    private boolean hasCounted(Table table) {
        return progress.countsOf(table.name()).changes().total() > 0;
    }

    private Optional<Phase> phaseOf(Table table) {
        return Optional.ofNullable(progress.tables().get(table.name())).map(TableProgress::phase);
    }
}
