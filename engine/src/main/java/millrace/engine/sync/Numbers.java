package millrace.engine.sync;

import java.util.ArrayList;
import java.util.List;
import millrace.api.connector.Problem;
import millrace.api.data.Table;
import millrace.api.sync.Numbering;
import millrace.api.sync.Peer;

/** Finds keys that both sides would give to different rows, of which the rules would keep only one. */
final class Numbers {
    /** Leaves room for nine branches. */
    private static final long STEP = 10;

    private Numbers() {}

    static List<Problem> ofPairs(List<Pair> pairs, Peer hub, Peer branch) {
        List<Numbering> atHub = ofKeys(hub, pairs.stream().map(pair -> pair.hub).toList());
        List<Problem> problems = new ArrayList<>();
        for (Pair pair : pairs) {
            for (Numbering ours :
                    atHub.stream().filter(each -> each.table().equals(pair.hub)).toList()) {
                branch.numberings(List.of(pair.present)).stream()
                        .filter(theirs -> pair.present
                                        .columns()
                                        .get(theirs.column())
                                        .name()
                                        .equals(pair.nameAtBranch(ours.column()))
                                && theirs.meets(ours))
                        .forEach(theirs -> problems.add(ofBoth(ours, theirs)));
            }
        }
        return problems;
    }

    /** For tables with no copy yet. One that counts by ones leaves a copy no numbers at all. */
    static List<Problem> ofUncopied(List<Table> tables, Peer hub) {
        return ofKeys(hub, tables).stream()
                .filter(numbering -> Math.abs(numbering.step()) == 1)
                .map(numbering -> problem(
                        numbering,
                        "at the source, " + numbering.respacing().statements(above(numbering.next()) + 1, STEP)
                                + ". Check again once the target has the table"))
                .toList();
    }

    private static List<Numbering> ofKeys(Peer side, List<Table> tables) {
        return side.numberings(tables).stream()
                .filter(numbering -> numbering.table().key().contains(numbering.column()))
                .toList();
    }

    private static Problem ofBoth(Numbering ours, Numbering theirs) {
        long base = above(Math.max(ours.next(), theirs.next()));
        String ofOthers = ". Give each further target a remainder of its own";
        if (ours.step() > 1) {
            long next = base + Math.floorMod(ours.next() + 1 - base, ours.step());
            return problem(ours, "at the target, " + theirs.respacing().statements(next, ours.step()) + ofOthers);
        }
        return problem(
                ours,
                "at the source, " + ours.respacing().statements(base + 1, STEP) + "; and at the target, "
                        + theirs.respacing().statements(base + 2, STEP) + ofOthers);
    }

    /** A round number that leaves room for the rows that come before the statement is run. */
    private static long above(long next) {
        return (next / 1_000 + 2) * 1_000;
    }

    private static Problem problem(Numbering numbering, String remedy) {
        return new Problem(
                numbering.table().name(),
                "both sides would generate the same values for its key "
                        + numbering.table().columns().get(numbering.column()).name()
                        + ", and of two new rows with one key only one is kept",
                remedy);
    }
}
