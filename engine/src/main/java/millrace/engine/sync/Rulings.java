package millrace.engine.sync;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import org.jspecify.annotations.Nullable;

/** Has the claims that met a rival judged, and keeps what follows for the hub's rows and for the branch's. */
final class Rulings {
    /** The branch had taken the hub's row in place of its own, and changed it again, before the hub could decide. */
    static final String OVERTAKEN = "overtaken";

    /** The rows that the branch needs again. */
    final List<Note.Named> resends = new ArrayList<>();

    /** What is to be written beside the branch's changes: each row's state as some change has it. */
    final Map<RowKey, RowChange> corrections = new LinkedHashMap<>();

    private final HubSide hub;
    private final Judge judge;

    Rulings(HubSide hub, Judge judge) {
        this.hub = hub;
        this.judge = judge;
    }

    void judgeAll(Collection<Claim> claims, boolean late) {
        for (Claim claim : claims) {
            if (claim.disturbed) {
                claim.disturbed = false;
                dropOvertaken(claim);
                judge(claim, late);
            }
        }
    }

    private void dropOvertaken(Claim claim) {
        for (int place = 0; place < claim.attempts.size() - 1; place++) {
            Claim.Attempt attempt = claim.attempts.get(place);
            RowChange standing = attempt.resent != null && !attempt.withheld ? attempt.resent : attempt.rival;
            if (standing != null && !attempt.dropped) {
                Pair pair = claim.key.pair();
                if (!pair.areEqual(standing.after(), attempt.change.after())) {
                    judge.note(new Judge.Dispute(pair, standing, attempt.change, false, false), OVERTAKEN, true);
                }
                claim.drop(place + 1);
            }
        }
    }

    private void judge(Claim claim, boolean late) {
        Pair pair = claim.key.pair();
        Claim.Attempt last = claim.last();
        RowChange rival = last.rival;
        RowChange resent = last.resent;
        last.rival = null;
        last.resent = null;
        RowChange bypassed = resent == null || claim.lost ? null : bypassed(claim, resent, rival);
        boolean stands = rival == null
                || (!claim.lost
                        && !areBothGone(rival, last.change)
                        && !judge.decide(new Judge.Dispute(
                                pair,
                                rival,
                                last.change,
                                false,
                                late || (!last.overwritten && claim.cameAfter(rival)))));
        if (bypassed != null) {
            Judge.Dispute dispute = stands
                    ? new Judge.Dispute(pair, bypassed, last.change, false, late)
                    : new Judge.Dispute(pair, requireNonNull(rival), bypassed, false, late);
            judge.note(dispute, OVERTAKEN, !stands);
        }
        if (rival == null) {
            if ((resent != null && !last.withheld) || last.overwritten) {
                resend(pair, last.change);
            }
        } else if (stands) {
            win(claim, rival);
        } else {
            lose(claim, rival, resent);
        }
    }

    private void win(Claim claim, RowChange rival) {
        Pair pair = claim.key.pair();
        RowChange own = claim.last().change;
        if (claim.written && own.after() == null) {
            // A delete that found no row has locked none.
            corrections.put(
                    claim.key, new RowChange(pair.hub, Operation.DELETE, rival.newRow(), null, own.transaction()));
        }
        resend(pair, own);
        resendIfRespelled(pair, rival);
    }

    private void lose(Claim claim, RowChange rival, @Nullable RowChange resent) {
        Pair pair = claim.key.pair();
        Claim.Attempt last = claim.last();
        claim.lost = true;
        claim.drop(claim.attempts.size());
        // An earlier change of this branch may have won against the same rival.
        boolean displaced = resent != null && !Values.areSame(pair.hub, resent.after(), rival.after());
        if (claim.written || displaced) {
            corrections.put(claim.key, rival);
        }
        // A delete locks no row that is missing, so the branch's row may have come just after it.
        Row standing = rival.after();
        boolean mayLinger = standing == null ? last.change.after() != null : standing.hasAbsentCell();
        if (resent != null || last.overwritten || pair.hasSpellings() || mayLinger) {
            resend(pair, last.change);
            resendIfRespelled(pair, rival);
        }
    }

    /**
     * While a row was on its way back, the branch may have changed what it had in its place. The hub's row is then discarded, whoever
     * wins. Returns that, or null if the branch started from it or it is the rival's.
     */
    private @Nullable RowChange bypassed(Claim claim, RowChange resent, @Nullable RowChange rival) {
        Pair pair = claim.key.pair();
        RowChange first = claim.attempts.stream()
                .filter(attempt -> !attempt.dropped)
                .findFirst()
                .orElseThrow()
                .change;
        Row current = pair.fetch(hub.source(), resent.identity());
        if (current == null
                || (first.table().equals(pair.rising) && pair.areEqual(current, first.before()))
                || (rival != null && Values.areSame(pair.hub, current, rival.after()))) {
            return null;
        }
        return new RowChange(pair.hub, Operation.UPDATE, resent.identity(), current, resent.transaction());
    }

    private static boolean areBothGone(RowChange one, RowChange other) {
        return one.after() == null && other.after() == null;
    }

    void resend(Pair pair, RowChange change) {
        resends.add(pair.name(change.table(), requireNonNullElse(change.after(), change.identity())));
    }

    private void resendIfRespelled(Pair pair, RowChange rival) {
        if (pair.hasSpellings()) {
            resend(pair, rival);
        }
    }
}
