package millrace.engine.sync;

import static java.util.Objects.requireNonNull;
import static millrace.engine.sync.Uplink.reversing;
import static millrace.engine.sync.Uplink.runReversed;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.data.Position;
import millrace.api.data.TableName;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import millrace.engine.setup.Agenda;
import millrace.engine.setup.Revision;

/**
 * Looks at the branch before an agenda is carried out, while a stop still loses nothing. It then tells the way back which copies Millrace
 * takes into {@link Custody}, and whose changes the user has given up.
 *
 * @param id that of the replication from the hub to the branch
 * @param progress likewise
 */
record Clearance(MarkedSource branch, String id, Agenda agenda, Progress progress) {
    static boolean isNeeded(Agenda agenda, Progress progress) {
        return progress.bookmark() == null
                || !progress.requests().isEmpty()
                || !agenda.revisions().isEmpty()
                || !agenda.fresh().isEmpty()
                || !agenda.stranded().isEmpty();
    }

    void give(Uplink uplink) {
        // Only `refresh --all` takes the position away, and it stays away until this is done, whatever is killed.
        boolean startsOver = progress.requests().startOver() || progress.bookmark() == null;
        Progress back = reversing(() -> uplink.progress(startsOver));
        if (!tracksCopies(back)) {
            return;
        }
        Shapes.Tracking found = look(back);
        Problem.stopAtAny(alteredCopies(found));
        Position end = reversing(() -> branch.log(back.id()).end());
        Problem.stopAtAny(strandedChanges(back, found.readings()));
        runReversed(() -> uplink.claim().save(taken(back, end)));
        agenda.revisions().replaceAll(revision -> Resumption.of(revision, found.evolutions()));
    }

    /** What {@link #give} would stop at. Changes nothing, but no process may have the branch's log. */
    List<Problem> problems(Progress back) {
        if (!tracksCopies(back)) {
            return List.of();
        }
        Shapes.Tracking found = look(back);
        List<Problem> altered = alteredCopies(found);
        return altered.isEmpty() ? strandedChanges(back, found.readings()) : altered;
    }

    private static boolean tracksCopies(Progress back) {
        return back.bookmark() != null && !back.tables().isEmpty();
    }

    private Shapes.Tracking look(Progress back) {
        return reversing(() -> Shapes.look(branch, back, progress.tables().values()));
    }

    private List<Problem> alteredCopies(Shapes.Tracking found) {
        Map<TableName, String> losses = new HashMap<>(found.losses());
        Set<String> givenUp = Stream.concat(agenda.forgotten().stream(), agenda.dropped().keySet().stream())
                .map(this::copyOf)
                .collect(Collectors.toSet());
        losses.keySet().removeIf(copy -> givenUp.contains(Uplink.folded(copy.toString())));
        return new Custody(progress).problems(losses, Revision.renamed(agenda.revisions()));
    }

    private List<Problem> strandedChanges(Progress back, List<Shapes.Reading> readings) {
        Map<String, Problem> stops = new HashMap<>();
        agenda.stranded().forEach((table, problem) -> {
            if (!isSkipping(table)) {
                stops.put(copyOf(table), problem);
            }
        });
        List<Shapes.Reading> atRisk = readings.stream()
                .filter(reading ->
                        stops.containsKey(Uplink.folded(reading.present().name().toString())))
                .toList();
        Unsettled log = new Unsettled(branch, id, back, null);
        return reversing(() -> log.withChanges(atRisk, change -> {})).stream()
                .flatMap(copy -> Stream.ofNullable(stops.get(Uplink.folded(copy.toString()))))
                .toList();
    }

    private Map<TableName, TableProgress> taken(Progress back, Position end) {
        Set<TableName> touched = new HashSet<>(progress.requests().tables().keySet());
        agenda.revisions().forEach(revision -> touched.add(revision.evolution().former()));
        agenda.fresh().forEach(destination -> touched.add(destination.table().name()));
        touched.retainAll(progress.tables().keySet());
        Map<String, TableName> byCopy = new HashMap<>();
        touched.forEach(table -> byCopy.put(copyOf(table), table));
        Map<TableName, TableProgress> states = new HashMap<>();
        back.tables().forEach((copy, state) -> {
            TableName table = byCopy.get(Uplink.folded(copy.toString()));
            if (table != null) {
                states.put(copy, Custody.taken(cleared(table, state, end)));
            }
        });
        return states;
    }

    /** Up to {@code end}, no change waits for a stranded table, or they are given up. */
    private TableProgress cleared(TableName table, TableProgress state, Position end) {
        TableProgress down = requireNonNull(progress.tables().get(table));
        TableProgress passed = state.withSnapshot(end.toString());
        if (agenda.stranded().containsKey(table)) {
            return Changeover.begun(passed, down);
        }
        if (!isSkipping(table)) {
            return state;
        }
        return down.phase() == TableProgress.Phase.FOLLOWING ? Changeover.ended(passed) : passed;
    }

    private boolean isSkipping(TableName table) {
        return progress.requests().reloadOf(table) == TableProgress.Phase.SKIPPING;
    }

    private String copyOf(TableName table) {
        return Uplink.folded(requireNonNull(progress.tables().get(table)).copy());
    }
}
