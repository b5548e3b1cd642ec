package millrace.engine.setup;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import millrace.api.connector.Problem;
import millrace.api.data.Edit;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.api.source.Log;
import millrace.api.sync.Peer;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;

/**
 * Finds the tables of a two-way replication whose changes at the target could not follow what has happened at the source or in the file.
 * Those go to the source by the names of their copy, which are right only while each name means what it did, or is changed in the copy too.
 */
public final class Strandings {
    /** What gh-ost and pt-online-schema-change call a table that they have replaced. */
    private static final Pattern REPLACED = Pattern.compile(".+_del|_.+_old");

    private static final String FIRST =
            ", give `millrace run FILE --once` while nothing writes to the copy, and do it again";

    private final Lookback lookback;
    private final Log log;
    private final Agenda agenda;

    Strandings(Lookback lookback, Log log, Agenda agenda) {
        this.lookback = lookback;
        this.log = log;
        this.agenda = agenda;
    }

    /** The last resort for changes that cannot arrive. */
    public static String skipping(TableName table) {
        return "save the copy's rows that you need, and go on without the changes that wait by `millrace refresh FILE "
                + table + " --skip-changes`";
    }

    /** Adds them to the agenda, which is otherwise complete. */
    void find(Map<TableName, TableProgress> stored, Collection<Evolution> evolutions) {
        Map<TableName, Evolution> byFormer = new HashMap<>();
        evolutions.forEach(evolution -> byFormer.put(evolution.former(), evolution));
        Set<TableName> renamed = Revision.renamed(agenda.revisions());
        stored.forEach((table, state) -> {
            if (state.hasCopy() && state.phase() != Phase.DROPPED) {
                Evolution evolution = byFormer.get(table);
                boolean mayHaveMoved = !renamed.contains(table)
                        && (!lookback.isAtSource(table) || (evolution != null && evolution.loss() != null));
                leftOut(table)
                        .or(() -> mayHaveMoved ? moved(table, state) : Optional.empty())
                        .or(() -> evolution == null ? Optional.empty() : reusedNames(table, evolution.edits()))
                        .or(() -> mayHaveMoved && evolution != null ? unseenRename(evolution, state) : Optional.empty())
                        .ifPresent(problem -> agenda.stranded().put(table, problem));
            }
        });
    }

    /** Adds more, if the hub knows tables and columns only by their names once its log is given up. */
    public static void findWithoutLog(Peer hub, Agenda agenda, Progress progress) {
        if (hub.numbersColumns()) {
            return;
        }
        if (progress.bookmark() == null) {
            findRearranged(agenda);
        }
        findVanished(agenda, progress.tables());
    }

    private static void findVanished(Agenda agenda, Map<TableName, TableProgress> stored) {
        stored.forEach((table, state) -> {
            if (state.isCutOffFromLog()
                    && (agenda.dropped().containsKey(table)
                            || agenda.forgotten().contains(table))) {
                agenda.stranded()
                        .putIfAbsent(
                                table,
                                stop(
                                        table,
                                        "the source no longer has it, and without the source's log it is not known whether it was renamed",
                                        "if it was, give it its former name at the source and in the file" + FIRST));
            }
        });
    }

    private static void findRearranged(Agenda agenda) {
        agenda.revisions().stream()
                .map(Revision::evolution)
                .filter(Strandings::movesColumns)
                .forEach(evolution -> agenda.stranded()
                        .putIfAbsent(
                                evolution.former(),
                                stop(
                                        evolution.former(),
                                        "its columns have changed, and without the source's log it is not known which is which",
                                        "give the source's table its former columns again, in their former order"
                                                + FIRST)));
    }

    /** Whether a former column's place has another name now. */
    private static boolean movesColumns(Evolution evolution) {
        List<String> names = evolution.table().columnNames();
        List<String> added = Edit.added(evolution.edits());
        return !Edit.dropped(evolution.edits()).isEmpty()
                || evolution.edits().contains(new Edit.Reorder())
                || !names.subList(names.size() - added.size(), names.size()).equals(added);
    }

    private Optional<Problem> leftOut(TableName table) {
        return agenda.forgotten().contains(table) && lookback.isAtSource(table)
                ? Optional.of(stop(table, "`tables` now leaves it out", "take that back" + FIRST))
                : Optional.empty();
    }

    /** One that lives on only as a leftover has a successor under its name, or none. */
    private Optional<Problem> moved(TableName table, TableProgress state) {
        return lookback.newName(table, state, log)
                .filter(name -> !lookback.isSkipped(name)
                        && !(lookback.isAtSource(table)
                                && REPLACED.matcher(name.name()).matches()))
                .map(name -> {
                    String back = "give it its former name at the source" + FIRST;
                    if (lookback.isAtSource(table)) {
                        return stop(
                                table,
                                "it is now named " + name + ", and another table has taken its name",
                                "if they are meant for that other table, as after an online schema change, give " + name
                                        + " `skip: true` under `tables`. If not, " + back);
                    }
                    return lookback.isWanted(name)
                            ? stop(table, "it is now named " + name + ", which its copy cannot follow", back)
                            : stop(
                                    table,
                                    "it is now named " + name + ", which `tables` leaves out",
                                    "write the new name there in place of the former one");
                });
    }

    /** A successor's columns are known only by their names. */
    private Optional<Problem> unseenRename(Evolution evolution, TableProgress state) {
        List<String> gone = Edit.dropped(evolution.edits());
        List<String> added = Edit.added(evolution.edits());
        if (gone.isEmpty() || added.isEmpty() || !lookback.isReplaced(evolution.former(), state, log)) {
            return Optional.empty();
        }
        return Optional.of(stop(
                evolution.former(),
                "another table has taken its name, in which " + String.join(" or ", gone) + " may have been renamed to "
                        + String.join(" or ", added),
                "give the source's table its former columns again, by renaming or adding them" + FIRST));
    }

    private static Optional<Problem> reusedNames(TableName table, List<Edit> edits) {
        String undo = "give them their former names at the source" + FIRST;
        if (edits.contains(Edit.Redefine.SWAP)) {
            return Optional.of(stop(table, Edit.Redefine.SWAP.toString(), undo));
        }
        return edits.stream()
                .filter(edit -> edit instanceof Edit.RenameLabel label
                        && edits.stream().anyMatch(other -> mayTakeName(other, label)))
                .findFirst()
                .map(label -> stop(table, label + ", and another label may have taken its name", undo));
    }

    /** An edit does not tell the name of a new label. */
    private static boolean mayTakeName(Edit edit, Edit.RenameLabel freed) {
        return edit instanceof Edit.Redefine
                || (edit instanceof Edit.RenameLabel other && other.to().equals(freed.from()));
    }

    private static Problem stop(TableName table, String cause, String remedy) {
        return new Problem(
                table,
                "changes to it wait at the target, but " + cause,
                remedy + ". Nothing is lost. Or " + skipping(table));
    }
}
