package millrace.engine.sync;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Edit;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.api.source.Interest;
import millrace.api.source.Log;
import millrace.api.source.Past;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;

/**
 * The shapes in which the branch's log has each copy's rows. A copy is altered without waiting for its own changes to be settled, and a
 * lineage cannot fit every older row to the present columns. So each former shape is stored, as a dropped table, until the log has passed
 * it. A stream that fails on a table is followed by one that reads it in the next shape.
 */
final class Shapes {
    /** For each table that is not read in its present shape, which of its former ones, from the oldest. */
    private final Map<TableName, Integer> chosen = new HashMap<>();

    /** For each former name that a table is read under, its present one. */
    private final Map<TableName, TableName> presentNames = new HashMap<>();

    /** The tables whose former shapes have all been tried, so that the rest of the log has the present one. */
    private final Set<TableName> outgrown = new HashSet<>();

    private Map<TableName, Integer> counts = Map.of();
    private String failedAt = "";
    private int failures;
    private boolean doubt;

    /**
     * How a copy is read.
     *
     * @param logged the {@code present} table, or else a former shape of it
     * @param formerNames for each present column that {@code logged} has, its name there
     * @param added the present columns that a former shape lacks, each with a position by which it was there
     * @param outgrown whether the log is known to have no more rows of a former shape
     */
    record Reading(
            Table present,
            Table logged,
            Map<String, String> formerNames,
            Interest interest,
            Map<String, Position> added,
            boolean outgrown) {
        static Reading of(Table table, Position since, String lineage) {
            return new Reading(
                    table, table, namesBefore(table, List.of()), new Interest(since, lineage, true), Map.of(), true);
        }
    }

    /**
     * What a look at the branch has found.
     *
     * @param states all that is to be stored
     * @param losses for each copy that is not in Millrace's {@link Custody}, why its rows may have changed with no trace in the log
     */
    record Tracking(
            List<Reading> readings,
            Map<TableName, TableProgress> states,
            Map<TableName, String> losses,
            Collection<Evolution> evolutions) {}

    /** How the copies stand that the way back has in its {@code progress}, and any of these others. Changes nothing. */
    static Tracking look(MarkedSource branch, Progress progress, Collection<TableProgress> copies) {
        List<String> names = new ArrayList<>();
        progress.tables().keySet().forEach(name -> names.add(name.toString()));
        copies.forEach(copy -> names.add(copy.copy()));
        List<Table> tables = branch.survey(Uplink.spelled(names), progress.id()).tables();
        Log log = branch.log(progress.id());
        Shapes shapes = new Shapes();
        shapes.doubt = true;
        Position settled = log.position(requireNonNull(progress.bookmark()).position());
        return shapes.track(tables, branch.marksFor(tables), progress.tables(), log, settled, log.end());
    }

    /** Takes a stream's failure, of the kind {@code CHANGED} or {@code STALE}. Returns false if every shape has failed at this position. */
    boolean tryNext(ReplicationException failure, Position settled) {
        doubt = true;
        TableName table = presentNames.getOrDefault(failure.table(), failure.table());
        if (failure.kind() == ReplicationException.Kind.CHANGED && !chosen.containsKey(table)) {
            return true;
        }
        String place = table + " " + settled;
        failures = place.equals(failedAt) ? failures + 1 : 1;
        failedAt = place;
        int count = counts.getOrDefault(table, 0);
        if (chosen.merge(table, 0, (last, first) -> last + 1) >= count) {
            chosen.remove(table);
            outgrown.add(table);
        }
        // The first round after an alteration may not have known of it.
        return failures <= count + 2;
    }

    /**
     * Sets each table beside its {@code stored} shape, and finds how to read it.
     *
     * @param marks those of the tables' own survey
     * @param now from where a new table is followed
     */
    Tracking track(
            List<Table> tables,
            Table marks,
            Map<TableName, TableProgress> stored,
            Log log,
            Position settled,
            Position now) {
        Map<TableName, Past> pasts = new HashMap<>();
        List<TableProgress> formers = new ArrayList<>();
        stored.forEach((name, state) -> {
            Position since = log.position(requireNonNull(state.since()));
            if (state.phase() != TableProgress.Phase.DROPPED) {
                pasts.put(name, new Past(state.shape(), state.lineage(), since));
            } else if (!settled.covers(since)) {
                formers.add(state);
            }
        });
        formers.sort(Comparator.comparingInt(state -> Integer.parseInt(state.incarnation())));
        Map<String, List<TableProgress>> formersOf =
                formers.stream().collect(Collectors.groupingBy(TableProgress::copy));
        Map<Table, Evolution> evolutions = new HashMap<>();
        if (!pasts.isEmpty()) {
            // Millrace's own DDL is accounted for while it is known as such, even if it left the shape alone.
            doubt |= stored.values().stream().anyMatch(Custody::holds);
            log.evolve(tables, pasts, settled, doubt).forEach(each -> evolutions.put(each.table(), each));
        }
        doubt = false;
        Map<TableName, TableProgress> states = new HashMap<>();
        List<Reading> readings = new ArrayList<>();
        counts = new HashMap<>();
        presentNames.clear();
        Position end = null;
        for (Table table : tables) {
            Evolution evolution = evolutions.get(table);
            Past past = evolution == null ? new Past("", "", now) : requireNonNull(pasts.get(evolution.former()));
            Position since = requireNonNull(past.since());
            boolean lostName = evolution != null && evolution.isRenamed() && evolution.loss() != null;
            // Under its new name, the lineage has a lossless stream fail at rows under the old one.
            String lineage = lostName
                    ? log.evolve(List.of(table), Map.of(table.name(), past), settled, true)
                            .get(0)
                            .lineage()
                    : evolution == null ? "" : evolution.lineage();
            String oldName = lostName ? requireNonNull(evolution).former().name() : "";
            String changeover = evolution == null
                    ? null
                    : requireNonNull(stored.get(evolution.former())).renames();
            states.put(
                    table.name(),
                    state(TableProgress.Phase.FOLLOWING, table.shape(), lineage, table, 0, since)
                            .withRenames(changeover));
            List<TableProgress> own = new ArrayList<>(
                    evolution == null
                            ? List.of()
                            : formersOf.getOrDefault(evolution.former().toString(), List.of()));
            if (evolution != null && (!evolution.edits().isEmpty() || evolution.loss() != null)) {
                end = end == null ? log.end() : end;
                own.add(state(TableProgress.Phase.DROPPED, past.shape(), "", table, 0, end));
                outgrown.remove(table.name());
            }
            for (int number = 0; number < own.size(); number++) {
                TableProgress former = own.get(number);
                former = former.lineage().isEmpty() ? former.withShape(former.shape(), oldName) : former;
                own.set(number, former);
                states.put(
                        new TableName(table.name().schema(), table.name().name() + " before " + number),
                        state(
                                former.phase(),
                                former.shape(),
                                former.lineage(),
                                table,
                                number,
                                log.position(requireNonNull(former.since()))));
            }
            counts.put(table.name(), own.size());
            boolean hadOtherName =
                    own.stream().anyMatch(former -> !former.lineage().isEmpty());
            int choice = chosen.getOrDefault(table.name(), own.size());
            readings.add((choice < own.size()
                            ? former(table, marks, own.get(choice), since, log, settled)
                            : Optional.<Reading>empty())
                    .orElseGet(() -> new Reading(
                            table,
                            table,
                            namesBefore(table, List.of()),
                            new Interest(since, lineage, true, false, hadOtherName),
                            added(table, own, since, log, settled),
                            outgrown.contains(table.name()))));
        }
        return new Tracking(readings, states, Custody.losses(stored, evolutions.values()), evolutions.values());
    }

    /** A former shape has its table's name in place of a copy's, its number in place of an incarnation, any other name that it is logged under in place of a lineage, and where it has ended by. */
    private static TableProgress state(
            TableProgress.Phase phase, String shape, String lineage, Table table, int number, Position since) {
        String name = phase == TableProgress.Phase.DROPPED ? table.name().toString() : "";
        return new TableProgress(phase, false, shape, lineage, name, String.valueOf(number), since.toString(), null);
    }

    /** A log recalls a table that it is not shown. The marks give it the form of the others' cells. */
    private Optional<Reading> former(
            Table table, Table marks, TableProgress shape, Position since, Log log, Position settled) {
        Past past = new Past(shape.shape(), "", since);
        Map<String, String> formerNames = namesBefore(table, editsSince(table, past, log, settled));
        boolean renamed = !shape.lineage().isEmpty();
        TableName name = renamed ? new TableName(table.name().schema(), shape.lineage()) : table.name();
        presentNames.put(name, table.name());
        // Told of no position, the log does not look ahead, and so its stream ends at the renaming.
        return log.evolve(List.of(marks), Map.of(name, past), renamed ? null : settled, true).stream()
                .filter(Evolution::departed)
                .findFirst()
                .map(gone -> new Reading(
                        table, gone.table(), formerNames, new Interest(since, gone.lineage(), true), Map.of(), false));
    }

    /** An added column has no former name, though another may have had its present one. */
    private static Map<String, String> namesBefore(Table table, List<Edit> edits) {
        Map<String, String> names = new HashMap<>();
        table.columnNames().forEach(name -> names.put(name, name));
        for (Edit edit : edits) {
            if (edit instanceof Edit.RenameColumn rename) {
                names.put(rename.to(), rename.from());
            } else if (edit instanceof Edit.AddColumn added) {
                names.remove(added.name());
            }
        }
        return names;
    }

    private static Map<String, Position> added(
            Table table, List<TableProgress> formers, Position since, Log log, Position settled) {
        Map<String, Position> added = new HashMap<>();
        for (TableProgress former : formers) {
            for (Edit edit : editsSince(table, new Past(former.shape(), "", since), log, settled)) {
                if (edit instanceof Edit.AddColumn column) {
                    added.put(column.name(), log.position(requireNonNull(former.since())));
                }
            }
        }
        return added;
    }

    private static List<Edit> editsSince(Table table, Past past, Log log, Position settled) {
        return log.evolve(List.of(table), Map.of(table.name(), past), settled, true).stream()
                .flatMap(whole -> whole.edits().stream())
                .toList();
    }
}
