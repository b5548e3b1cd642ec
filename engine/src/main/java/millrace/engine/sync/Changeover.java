package millrace.engine.sync;

import static java.util.stream.Collectors.joining;
import static millrace.engine.sync.Uplink.reversing;
import static millrace.engine.sync.Uplink.runReversed;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import millrace.engine.setup.Strandings;

/**
 * The time in which a copy's names change their meaning: from the {@link Clearance} that finds no change waiting, until the copy is altered
 * and loaded. Nothing tells which meaning a change from that time has, so a second look stops at any.
 *
 * <p>The way back stores that the look is owed, so it is taken after a kill too. In place of a copy's {@code renames}, it has what the copy
 * held at the first look.
 *
 * @param id that of the replication from the hub to the branch
 * @param progress likewise
 */
record Changeover(Uplink uplink, String id, Progress progress) {
    private static final int MOST_SHOWN = 50;

    /** The first state is that of the way back. */
    static TableProgress begun(TableProgress back, TableProgress down) {
        return isUnderWay(back) ? back : back.withRenames(contentOf(down));
    }

    static TableProgress ended(TableProgress back) {
        return back.withRenames(null);
    }

    private static boolean isUnderWay(TableProgress back) {
        return back.renames() != null;
    }

    private static String contentOf(TableProgress down) {
        return down.since() + " " + down.shape();
    }

    /** Comes once an agenda is carried out. */
    void end() {
        Progress back = reversing(() -> uplink.claim().progress());
        Map<TableName, TableProgress> ended = new HashMap<>(back.tables());
        ended.values().removeIf(state -> !isUnderWay(state));
        if (!ended.isEmpty()) {
            Map<TableName, Problem> stops = reversing(() -> lookAgain(uplink.progress(false)));
            ended.keySet().removeAll(stops.keySet());
            ended.replaceAll((copy, state) -> ended(state));
            runReversed(() -> uplink.claim().save(ended));
            Problem.stopAtAny(List.copyOf(stops.values()));
        }
    }

    /** By the names that the way back has stored. */
    private Map<TableName, Problem> lookAgain(Progress back) {
        Shapes.Tracking found =
                Shapes.look(uplink.branch(), back, progress.tables().values());
        Map<TableName, TableName> tables = new HashMap<>();
        found.states().forEach((copy, state) -> changedOver(copy, state).ifPresent(table -> tables.put(copy, table)));
        List<Shapes.Reading> readings = found.readings().stream()
                .filter(reading -> tables.containsKey(reading.present().name()))
                .toList();
        Map<TableName, List<String>> shown = new HashMap<>();
        tables.keySet()
                .retainAll(new Unsettled(uplink.branch(), id, back, null)
                        .withChanges(readings, change -> show(change, shown)));
        Map<TableName, Problem> stops = new TreeMap<>();
        for (Evolution evolution : found.evolutions()) {
            TableName copy = evolution.table().name();
            TableName table = tables.get(copy);
            if (table != null) {
                stops.put(evolution.former(), stop(table, shown.getOrDefault(copy, List.of())));
            }
        }
        return stops;
    }

    /** The hub's table, unless its names were given back before anything was done to the copy. */
    private Optional<TableName> changedOver(TableName copy, TableProgress back) {
        return progress.tables().entrySet().stream()
                .filter(down -> isUnderWay(back)
                        && down.getValue().phase() == TableProgress.Phase.FOLLOWING
                        && Uplink.folded(down.getValue().copy()).equals(Uplink.folded(copy.toString()))
                        && !contentOf(down.getValue()).equals(back.renames()))
                .map(Map.Entry::getKey)
                .findAny();
    }

    /** The load may have overwritten the change in the copy. */
    private static void show(RowChange change, Map<TableName, List<String>> shown) {
        Table copy = change.table();
        List<String> own = shown.computeIfAbsent(copy.name(), name -> new ArrayList<>());
        if (own.size() < MOST_SHOWN) {
            List<Integer> all =
                    IntStream.range(0, copy.columns().size()).boxed().toList();
            own.add(change.operation().name().toLowerCase(Locale.ROOT) + " "
                    + Stream.concat(Stream.ofNullable(change.before()), Stream.ofNullable(change.after()))
                            .map(row -> copy.describe(row, all))
                            .collect(joining(" to ")));
        } else if (own.size() == MOST_SHOWN) {
            own.add("and more");
        }
    }

    private static Problem stop(TableName table, List<String> changes) {
        return new Problem(
                table,
                "the target wrote to its copy while its names were changing hands, so those changes could go to the wrong column or table"
                        + (changes.isEmpty() ? "" : ": " + String.join("; ", changes)),
                Strandings.skipping(table) + ". Then make them again");
    }
}
