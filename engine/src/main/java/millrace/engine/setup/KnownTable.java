package millrace.engine.setup;

import java.util.List;
import java.util.Optional;
import millrace.api.connector.Problem;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.api.target.Destination;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import millrace.api.target.Target;
import millrace.engine.script.Hook;
import org.jspecify.annotations.Nullable;

/**
 * Decides what becomes of a table that has a copy: it goes on, is revised, starts over, or stops the run.
 *
 * @param asked the phase that a user has asked for, if any
 * @param startsOver whether the whole replication does
 * @param replayed whether a load replays the log, and so comes to each schema change again
 */
record KnownTable(
        Settings settings,
        Target target,
        Destination destination,
        TableProgress state,
        @Nullable Phase asked,
        boolean startsOver,
        boolean replayed,
        Claims claims) {
    /** {@code stale} is why a stream could not follow it, if so. */
    void place(Evolution found, @Nullable String stale, Faults faults, Agenda agenda) {
        TableName name = destination.table().name();
        Optional<String> misplaced = misplacement(found);
        Optional<Problem> clash = misplaced
                .flatMap(this::misplacementStops)
                .or(() -> rekeying(found))
                .or(() -> claims.againstRefresh(destination));
        if (clash.isPresent()) {
            agenda.problems().add(clash.get());
            return;
        }
        Evolution evolution =
                withUnseenColumns(withLoss(misplaced.map(found::losing).orElse(found), stale), faults);
        boolean forbidsLoads = settings.loadOf(destination.table()) == Settings.LoadMode.NONE;
        boolean reshaped = evolution.isRenamed()
                || (destination.exists() && !evolution.edits().isEmpty());
        boolean emptied = !evolution.isRenamed() && !state.phase().isReload() && asked == null && hasNoRows();
        boolean loadsAnyway = emptied || state.phase() == Phase.RELOADING;
        boolean needsLoad = evolution.loss() != null && !loadsAnyway;
        boolean wished = Phase.isRefresh(asked) || startsOver;
        ReloadBan ban = wished || loadsAnyway
                ? null
                : ban(evolution, needsLoad || faults.load().isEmpty());
        agenda.problems().addAll(faults.options());
        // What is wrong with a copy that is about to be altered says nothing.
        agenda.problems().addAll(reshaped ? List.of() : faults.write());
        agenda.problems().addAll((needsLoad || loadsAnyway || asked != null) ? faults.load() : List.of());
        if (stale != null && replayed) {
            agenda.problems().add(Replays.cannotPass(destination, stale));
        } else if (stale != null && asked != Phase.SKIPPING && Arrears.areOwed(settings, destination.table(), state)) {
            agenda.problems().add(Arrears.lost(destination, stale));
        } else if ((reshaped || needsLoad)
                && settings.schemaChanges() == Settings.SchemaChanges.STOP
                && !wished
                && !emptied) {
            agenda.problems().add(changeStops(name, evolution.story()));
        } else if (needsLoad && !wished && isOnlyFollowed()) {
            agenda.problems().add(noLoadMends(evolution.story(), stale != null));
        } else if (needsLoad && ban != null) {
            agenda.problems().add(ban.stop(name, evolution.story()));
        } else if (emptied && forbidsLoads && (!isUnfinished() || target.holdsRows(destination))) {
            agenda.problems().add(ReloadBan.LOAD_NONE.stop(name, "its copy is gone, or was never finished"));
        } else if (emptied && !wished && mayHideOwnRows()) {
            agenda.problems()
                    .add(new Problem(
                            name,
                            "its copy " + destination.name()
                                    + " is gone or hidden from the target's user, and no load brings back all that it held",
                            "give the user its rights on that table again. If it was dropped, " + Problem.RELOAD));
        } else if (reshaped || needsLoad || asked != null) {
            agenda.revisions()
                    .add(new Revision(
                            destination,
                            evolution,
                            revised(evolution),
                            emptied ? Phase.LOADING : nextPhase(needsLoad || loadsAnyway),
                            ban));
        } else if (emptied) {
            agenda.fresh().add(destination);
        }
    }

    private @Nullable ReloadBan ban(Evolution evolution, boolean readable) {
        ReloadBan ban = ReloadBan.of(destination, settings, claims);
        if (ban == null && evolution.isRenamed()) {
            ban = ReloadBan.ofScripts(destination.table(), settings.scriptsNamed(evolution.former()));
        }
        // The remedy for a shared copy empties it, so it must first be known that its own rows can be had again.
        boolean yields = ban == null
                || (ban == ReloadBan.SHARED
                        && replayed
                        && destination.table().kind().loadsRows());
        return yields && (isOnlyFollowed() || !readable) ? ReloadBan.UNLOADABLE : ban;
    }

    /** Were it marked for a load, its rows would be deleted once it is seen again. */
    private boolean mayHideOwnRows() {
        return !destination.exists()
                && !isUnfinished()
                && !replayed
                && target.mayHideTables()
                && (!destination.table().kind().isReplacedByLoad()
                        || ReloadBan.of(destination, settings, claims) != null);
    }

    /** A CD has no rows to load either, but its subscribers are told to load theirs. */
    private boolean isOnlyFollowed() {
        TableKind kind = destination.table().kind();
        return !kind.loadsRows() && (kind instanceof TableKind.Ccd || kind instanceof TableKind.Aggregate);
    }

    /** Whether it has missed changes, or is to miss some. */
    private boolean losesItsPlace() {
        return asked == Phase.SKIPPING || state.phase() == Phase.BLOCKED || state.phase() == Phase.DROPPED;
    }

    private Phase nextPhase(boolean loads) {
        if (loads || Phase.isRefresh(asked)) {
            return Phase.RELOADING;
        }
        return (asked != null || state.phase() == Phase.REPAIRING) ? Phase.REPAIRING : Phase.FOLLOWING;
    }

    private Evolution withLoss(Evolution evolution, @Nullable String stale) {
        if (state.phase() == Phase.DROPPED) {
            return evolution.losing("the source has a table of its name again");
        }
        if (state.phase() == Phase.BLOCKED) {
            return evolution.losing("it could not be followed for a time");
        }
        if (hasLostChanges()) {
            return evolution.losing(destination.name() + " was deleted and created again");
        }
        return stale == null ? evolution : evolution.losing(stale);
    }

    /** Only where a reload can neither stop the run nor lose anything. Elsewhere {@link Reviser} warns. */
    private Evolution withUnseenColumns(Evolution evolution, Faults faults) {
        Table table = destination.table();
        return UnseenColumns.in(evolution, settings)
                .filter(story -> table.kind() == TableKind.Plain.COPY
                        && !replayed
                        && !target.pace().everyChange()
                        && !destination.linked()
                        && !settings.scriptsOf(table).overrides(Hook.BEFORE_TRUNCATE)
                        && ban(evolution, faults.load().isEmpty()) == null)
                .map(evolution::losing)
                .orElse(evolution);
    }

    /** A copy that is yet to take its table's new name is looked at once it has. */
    private Optional<String> misplacement(Evolution evolution) {
        if (evolution.isRenamed() || !destination.exists() || isUnfinished()) {
            return Optional.empty();
        }
        return names().loss(
                        state.renames(),
                        evolution.edits(),
                        () -> target.examine(destination).columns());
    }

    /** A reload mends only what the source has too. */
    private Optional<Problem> misplacementStops(String story) {
        boolean syncs = settings.conduct().syncs();
        if (!syncs && destination.table().kind().isReplacedByLoad()) {
            return Optional.empty();
        }
        return Optional.of(
                new Problem(
                        destination.table().name(),
                        story + (syncs ? ", in any changes that wait there too" : ", in rows that no load replaces"),
                        "put `rename` back, or first give that column a name that is new to the copy, both there and in `rename`. Nothing is lost"));
    }

    /** A history's rows say nothing under another key. One that comes from the source comes with a reload. */
    private Optional<Problem> rekeying(Evolution evolution) {
        return evolution.loss() == null && state.phase() == Phase.FOLLOWING
                ? names().rekeying(state.renames(), evolution.edits())
                : Optional.empty();
    }

    private ColumnNames names() {
        return new ColumnNames(destination.table(), settings);
    }

    private TableProgress revised(Evolution evolution) {
        TableProgress placed = losesItsPlace() ? state.withoutSnapshot() : state;
        return evolution.isRenamed() || evolution.loss() != null ? placed : placed.withRenames(names().stored());
    }

    /** One that keeps changes and no rows has only those since it was created again. */
    private boolean hasLostChanges() {
        return target.pace().everyChange() && destination.exists() && !isUnfinished() && !state.isOf(destination);
    }

    /** A copy that was restored from a dump is another table too, but it comes with its rows. */
    private boolean hasNoRows() {
        return isUnfinished() || !destination.exists() || (!state.isOf(destination) && !target.holdsRows(destination));
    }

    private boolean isUnfinished() {
        return state.phase() == Phase.LOADING || state.incarnation().isEmpty();
    }

    private Problem noLoadMends(String story, boolean stale) {
        boolean mayNameAnother = !stale && destination.table().kind() instanceof TableKind.Aggregate;
        return new Problem(
                destination.table().name(),
                "the log cannot say how it has changed (" + story + "), and no load can make up for that in "
                        + destination.name(),
                (mayNameAnother
                                ? "if a column that it names was renamed, write the new name in the file. Otherwise "
                                : "")
                        + "go on with the changes that the log has, by `millrace refresh FILE TABLE`"
                        + (stale ? ". If that stops too, add `--skip-changes`" : ""));
    }

    private Problem changeStops(TableName table, String story) {
        return new Problem(
                table,
                "it has changed (" + story + "), and `schema-changes` is `stop`",
                "run once with `schema-changes: follow`" + (replayed ? "" : ", or " + Problem.RELOAD)
                        + ". Nothing is lost");
    }
}
