package millrace.engine.setup;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import millrace.api.connector.Problem;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.api.source.Log;
import millrace.api.source.Past;
import millrace.api.source.Source;
import millrace.api.source.Survey;
import millrace.api.target.Destination;
import millrace.api.target.Inspection;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import millrace.api.target.Target;
import millrace.engine.load.LoadOrder;
import millrace.engine.load.Ties;
import millrace.engine.setup.Settings.LoadMode;
import org.jspecify.annotations.Nullable;

/** Works out an {@link Agenda}, table by table. */
final class AgendaDraft {
    private final Settings settings;
    private final Source source;
    private final Target target;
    private final @Nullable Progress progress;
    private final Hints hints;
    private final Map<TableName, TableProgress> stored;
    private final Lookback lookback;
    private final Claims claims;
    private final Agenda agenda = Agenda.blank();

    /** The source's tables whose interims have proved of no use. */
    private final Set<TableName> unfit = new HashSet<>();

    /** Why a table, should the source no longer have it, cannot get its last changes. */
    private final Map<TableName, String> unfinished;

    /** The new mappings that have to get every change. */
    private final List<Destination> newHistories = new ArrayList<>();

    AgendaDraft(Settings settings, Source source, Target target, @Nullable Progress progress, Hints hints) {
        this.settings = settings;
        this.source = source;
        this.target = target;
        this.progress = progress;
        this.hints = hints;
        this.unfinished = new HashMap<>(hints.stale());
        this.stored = progress == null ? Map.of() : progress.tables();
        this.lookback = new Lookback(settings, source, progress);
        this.claims = new Claims(settings, source, target, lookback, stored);
    }

    Agenda draw() {
        Survey survey = lookback.survey;
        Capacity.confirm(survey.tables());
        agenda.problems().addAll(lookback.misspelt());
        agenda.idleEntries().addAll(lookback.idleEntries());
        Set<TableName> absent = new TreeSet<>(stored.keySet());
        Map<Table, Evolution> evolutions = evolve();
        List<Table> tables = new ArrayList<>(survey.tables());
        tables.removeAll(agenda.postponed());
        tables.addAll(agenda.interims().keySet());
        for (Table table : agenda.postponed()) {
            absent.remove(evolutions.containsKey(table) ? evolutions.get(table).former() : table.name());
        }
        evolutions.values().stream().filter(Evolution::departed).forEach(gone -> tables.add(gone.table()));
        List<Problem> ofOptions = new ArrayList<>();
        Inspection inspection = target.inspect(tables.stream()
                .map(table -> Mappings.of(table, settings, source, ofOptions::add))
                .toList());
        Map<TableName, List<Problem>> options = byTable(ofOptions);
        Map<TableName, List<Problem>> capture = byTable(survey.captureProblems());
        Map<TableName, List<Problem>> load = byTable(survey.loadProblems().stream()
                .filter(problem -> problem.table() != null || settings.load() != LoadMode.NONE)
                .toList());
        Map<TableName, List<Problem>> write = byTable(inspection.problems());
        for (Destination destination : inspection.destinations()) {
            TableName name = destination.table().name();
            Faults faults = new Faults(
                    capture.getOrDefault(name, List.of()), options.getOrDefault(name, List.of()),
                    write.getOrDefault(name, List.of()), load.getOrDefault(name, List.of()));
            Evolution evolution = evolutions.get(destination.table());
            if (evolution != null
                    && !evolution.isRenamed()
                    && !destination.exists()
                    && !faults.write().isEmpty()) {
                // Its copy may only be hidden, so it is not given up.
                absent.remove(name);
                agenda.problems().addAll(faults.write());
            } else if (evolution != null && agenda.interims().containsKey(destination.table())) {
                if (!placeInterim(destination, evolution, faults)) {
                    return drawWithout(destination.table());
                }
            } else if (evolution == null || (evolution.isRenamed() && !canRename(destination, evolution))) {
                absent.remove(name);
                placeNew(destination, faults);
            } else if (!evolution.departed()) {
                absent.removeAll(List.of(name, evolution.former()));
                placeKnown(destination, evolution, faults);
            } else if (evolution.loss() != null) {
                unfinished.put(name, evolution.loss());
            } else if (canFinish(destination, faults)) {
                absent.remove(name);
                agenda.destinations().add(destination);
                agenda.departed().add(destination.table());
                agenda.lineages().put(destination.table(), evolution.lineage());
            }
        }
        Set<TableName> renamed = evolutions.values().stream()
                .filter(Evolution::isRenamed)
                .map(Evolution::former)
                .collect(Collectors.toSet());
        absent.forEach(name -> placeAbsent(name, renamed.contains(name)));
        agenda.problems()
                .addAll(LoadOrder.problems(agenda.fresh().stream()
                        .filter(destination -> settings.loadOf(destination.table()) != LoadMode.NONE)
                        .toList()));
        checkLinkedReloads();
        if (progress != null && source.isReplayed()) {
            agenda.problems().addAll(new Replays(settings, source.log(progress.id()), progress, agenda).problems());
        }
        if (progress != null && settings.conduct().syncs()) {
            new Strandings(lookback, source.log(progress.id()), agenda).find(stored, evolutions.values());
        }
        return agenda;
    }

    /** Returns false if its copy cannot take the rows of that shape. */
    private boolean placeInterim(Destination destination, Evolution interim, Faults faults) {
        TableProgress state = requireNonNull(stored.get(interim.former()));
        if (!destination.exists()
                || !faults.options().isEmpty()
                || (interim.edits().isEmpty() && !faults.write().isEmpty())) {
            return false;
        }
        agenda.destinations().add(destination);
        agenda.lineages().put(destination.table(), interim.lineage());
        if (!state.shape().equals(destination.table().shape())) {
            ReloadBan ban = ReloadBan.of(destination, settings, claims);
            agenda.revisions().add(new Revision(destination, interim, state, Phase.FOLLOWING, ban));
        }
        return true;
    }

    private Agenda drawWithout(Table interim) {
        AgendaDraft again = new AgendaDraft(settings, source, target, progress, hints);
        again.unfit.addAll(unfit);
        again.unfit.add(requireNonNull(agenda.interims().get(interim)).base().name());
        return again.draw();
    }

    /** A reload takes along all tables that enforced foreign keys link to it. */
    private void checkLinkedReloads() {
        Set<TableName> reloads = new HashSet<>();
        stored.keySet().stream()
                .filter(name -> requireNonNull(stored.get(name)).phase().isReload())
                .forEach(reloads::add);
        agenda.revisions().stream()
                .filter(revision -> revision.phase().isReload())
                .forEach(revision -> reloads.add(revision.destination().table().name()));
        for (List<Destination> group :
                reloads.isEmpty() ? List.<List<Destination>>of() : Ties.groups(agenda.destinations())) {
            if (group.stream()
                    .anyMatch(member -> reloads.contains(member.table().name()))) {
                agenda.problems().addAll(LoadOrder.problems(group));
                for (Destination member : group) {
                    TableName name = member.table().name();
                    ReloadBan ban = reloads.contains(name) ? null : ReloadBan.of(member, settings, claims);
                    if (ban != null) {
                        agenda.problems().add(ban.stop(name, "a foreign key links it to a table that is reloaded"));
                    }
                }
            }
        }
    }

    private Map<Table, Evolution> evolve() {
        if (progress == null || stored.isEmpty()) {
            return Map.of();
        }
        Survey survey = lookback.survey;
        Log log = source.log(progress.id());
        Map<TableName, Past> pasts = lookback.pasts(log);
        Map<Table, Evolution> evolutions = lookback.evolutions(log, pasts, hints.doubt());
        agenda.problems().addAll(lookback.historiesLeftBehind(log, pasts));
        stopAtOmissions(new Omissions(settings, progress, log), evolutions.values(), pasts);
        Set<TableName> outgrown = hints.outgrown();
        if (outgrown != null) {
            new Interims(settings, progress, log, survey, evolutions, pasts)
                    .find(outgrown)
                    .forEach((table, interim) -> {
                        if (!unfit.contains(table.base().name())) {
                            evolutions.put(interim.table(), interim);
                            agenda.interims().put(interim.table(), table);
                            survey.tables().stream()
                                    .filter(other -> other.origin().equals(table.origin()))
                                    .forEach(agenda.postponed()::add);
                        }
                    });
        }
        return evolutions;
    }

    /** A reload can be asked for only under a table's present name, so a renamed one takes that first, with no interim. */
    private void stopAtOmissions(Omissions omissions, Collection<Evolution> evolutions, Map<TableName, Past> pasts) {
        for (Evolution evolution : evolutions) {
            Optional<Problem> stop = omissions.stop(evolution, requireNonNull(pasts.get(evolution.former())));
            if (stop.isPresent() && omissions.areWaived(evolution)) {
                agenda.lapsing().add(evolution.former());
            } else if (stop.isPresent() && evolution.isRenamed()) {
                unfit.add(evolution.table().base().name());
            } else {
                stop.ifPresent(agenda.problems()::add);
            }
        }
    }

    private void placeNew(Destination destination, Faults faults) {
        Table table = destination.table();
        claims.againstSuccessor(destination).ifPresent(agenda.problems()::add);
        if (settings.tables().keepsChanges(table)) {
            newHistories.add(destination);
        }
        List<Problem> found = new NewTable(settings, target, destination, !stored.isEmpty(), claims).obstacles(faults);
        if (!found.isEmpty() && !stored.isEmpty()) {
            agenda.blocked().put(table, found);
            return;
        }
        agenda.problems().addAll(found);
        agenda.destinations().add(destination);
        agenda.fresh().add(destination);
    }

    private void placeKnown(Destination destination, Evolution evolution, Faults faults) {
        Table table = destination.table();
        TableProgress state = requireNonNull(stored.get(evolution.former()));
        Phase asked = Renaming.asked(requireNonNull(progress).requests(), evolution);
        if (!faults.capture().isEmpty()
                && !evolution.isRenamed()
                && follows()
                && settings.loadOf(table) != LoadMode.NONE) {
            agenda.blocked().put(table, faults.capture());
            return;
        }
        if (state.phase() == Phase.BLOCKED
                && settings.tables().keepsChanges(table)
                && asked != Phase.SKIPPING
                && !evolution.isRenamed()
                && faults.capture().isEmpty()
                && requireNonNull(progress).bookmark() != null) {
            agenda.blocked().put(table, List.of(Arrears.lost(destination, "it could not be followed for a time")));
            return;
        }
        agenda.destinations().add(destination);
        agenda.lineages().put(table, evolution.lineage());
        if (asked == Phase.SKIPPING) {
            agenda.lapsing().add(evolution.former());
        }
        if (!faults.capture().isEmpty()) {
            agenda.uncapturable().add(table.name());
            agenda.problems().addAll(faults.capture());
        } else if (hints.busy().contains(table.name()) && asked == null) {
            agenda.busy().add(table.name());
        } else if (!evolution.isRenamed()
                && !state.copy().equals(destination.name().dotted())) {
            agenda.problems()
                    .add(
                            new Problem(
                                    table.name(),
                                    "its copy is " + state.copy()
                                            + ", but `as` or a default schema has changed, and it would now go to "
                                            + destination.name(),
                                    "put `as` back, or name the former default schema in the address, as in ?currentSchema=public"));
        } else {
            new KnownTable(
                            settings,
                            target,
                            destination,
                            state,
                            asked,
                            requireNonNull(progress).bookmark() == null,
                            source.isReplayed(),
                            claims)
                    .place(evolution, hints.stale().get(evolution.former()), faults, agenda);
        }
    }

    private boolean canRename(Destination destination, Evolution evolution) {
        Renaming renaming =
                new Renaming(settings, destination, evolution, requireNonNull(stored.get(evolution.former())), claims);
        renaming.loss(lookback.isWanted(evolution.former())).ifPresent(agenda.problems()::add);
        return renaming.isPossible();
    }

    private boolean canFinish(Destination destination, Faults faults) {
        TableName name = destination.table().name();
        TableProgress state = requireNonNull(stored.get(name));
        return follows()
                && state.phase() == Phase.FOLLOWING
                && state.isOf(destination)
                && !hints.stale().containsKey(name)
                && faults.ofFollowing().isEmpty();
    }

    private void placeAbsent(TableName name, boolean renamed) {
        TableProgress state = requireNonNull(stored.get(name));
        if (!state.hasCopy() || !lookback.isWanted(name)) {
            claims.againstForgetting(name, state, newHistories).ifPresent(agenda.problems()::add);
            agenda.forgotten().add(name);
        } else if (follows()
                && !renamed
                && lookback.isOwedLastChanges(name)
                && !source.log(requireNonNull(progress).id()).drainsTables()) {
            agenda.problems().add(Arrears.lostWithTable(name, state, unfinished.get(name)));
        } else if (state.phase() != Phase.DROPPED && follows()) {
            agenda.dropped().put(name, Optional.ofNullable(unfinished.get(name)));
        } else if (state.phase() != Phase.DROPPED) {
            agenda.problems()
                    .add(
                            new Problem(
                                    name,
                                    "it was dropped or renamed at the source, and `schema-changes` is `stop`",
                                    "leave it out under `tables`, as with `skip: true`, or run once with `schema-changes: follow`. Its copy stays"));
        }
    }

    private boolean follows() {
        return settings.schemaChanges() == Settings.SchemaChanges.FOLLOW;
    }

    /** Problems of no one table go straight to those that stop the run. */
    private Map<TableName, List<Problem>> byTable(List<Problem> found) {
        Map<TableName, List<Problem>> grouped = new HashMap<>();
        for (Problem problem : found) {
            TableName table = problem.table();
            if (table == null) {
                agenda.problems().add(problem);
            } else {
                grouped.computeIfAbsent(table, unused -> new ArrayList<>()).add(problem);
            }
        }
        return grouped;
    }
}
