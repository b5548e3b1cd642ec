package millrace.engine.sync;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Operation;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Transaction;
import millrace.api.data.Truncation;
import millrace.api.target.Step;
import millrace.engine.plan.Strategy;
import millrace.engine.script.Layout;
import org.jspecify.annotations.Nullable;

/** Settles one window in the hub's open transaction. It checks, writes, and checks again while its locks are held. See {@link Sync}. */
final class Hearing {
    /** The branch had taken the hub's row in place of its own, and changed it again, before the hub could decide. */
    private static final String OVERTAKEN = "overtaken";

    private final HubSide hub;
    private final Judge judge;
    private final Window window;
    private final Journal.Cursor cursor;
    private final List<Note.Named> resends = new ArrayList<>();

    /** What is to be written beside the branch's changes: each row's state as some change has it. */
    private final Map<RowKey, RowChange> corrections = new LinkedHashMap<>();

    /** Tables that the branch has emptied, and so claims every row of. */
    private final Set<Pair> emptied = new HashSet<>();

    private Transaction truncation = Transaction.NONE;
    private @Nullable Position seenByTruncation;

    /** The journal has to have caught up. */
    Hearing(HubSide hub, Judge judge, Window window) {
        this.hub = hub;
        this.judge = judge;
        this.window = window;
        this.cursor = hub.journal().cursor();
    }

    void settleChanges() {
        resends.addAll(window.evicted);
        for (Claim claim : window.claims.values()) {
            Position since = requireNonNull(hub.knownSince().get(claim.key.pair()));
            compareValues(claim, since, null);
            if (claim.key.pair().isFormer()) {
                // The two sides may make different rows of it.
                claim.last().overwritten = true;
                claim.disturbed = true;
            }
        }
        scan();
        judgeAll(false);
        write(window.kept());
        confirm(true);
    }

    /** The window is empty, and gets a claim for each row that the hub changed meanwhile. */
    void settleTruncation(Map<Pair, Truncation.Emptied> tables, Transaction transaction, @Nullable Position seen) {
        truncation = transaction;
        seenByTruncation = seen;
        hub.desk().mark(Note.print(new Note.Times(Map.of(), transaction.commitEpochMicros())));
        tables.forEach((pair, table) -> {
            if (table.parts().isEmpty()
                    && seen != null
                    && seen.covers(requireNonNull(hub.knownSince().get(pair)))) {
                emptied.add(pair);
            } else {
                // Neither log says which rows the other side would lose.
                judge.noteDiscarded(pair, transaction);
                hub.desk().mark(Note.print(new Note.Reload(pair.hub.name())));
            }
        });
        window.pairs.addAll(emptied);
        if (!emptied.isEmpty()) {
            List<Table> whole = emptied.stream().map(pair -> pair.rising).toList();
            hub.applier()
                    .applyOrExplain(
                            List.of(new Step.Truncate(new Truncation(Truncation.Emptied.whole(whole), transaction))));
        }
        confirm(false);
    }

    /** Each round that writes nothing more proves that no change of the hub has been overwritten unseen. */
    private void confirm(boolean late) {
        for (boolean firstRound = true; ; firstRound = false) {
            hub.catchUp(true);
            scan();
            judgeAll(late || !firstRound);
            if (corrections.isEmpty()) {
                break;
            }
            correct();
        }
        hub.desk().record(judge.take());
        if (!resends.isEmpty()) {
            hub.desk().mark(Note.print(new Note.Resend(resends)));
        }
    }

    private void scan() {
        cursor.advance((kind, pair, before, after) -> {
            if (!window.pairs.contains(pair)) {
                return;
            }
            if (kind == Journal.Kind.TRUNCATION) {
                window.claims.values().stream()
                        .filter(claim -> claim.key.pair().equals(pair))
                        .forEach(claim -> compareValues(claim, cursor.position(), cursor.transaction(claim.key)));
                return;
            }
            RowKey from = pair.keyOf(pair.hub, requireNonNull(before != null ? before : after));
            RowKey to = before == null || after == null || pair.spellsAlike(pair.hub, before, after)
                    ? from
                    : pair.keyOf(pair.hub, after);
            if (from.equals(to)) {
                meet(kind, from, before, after);
            } else {
                meet(kind, from, before, null);
                meet(kind, to, null, after);
            }
        });
    }

    private void meet(Journal.Kind kind, RowKey key, @Nullable Row before, @Nullable Row after) {
        Claim claim = window.claims.get(key);
        if (claim == null
                && emptied.contains(key.pair())
                && !requireNonNull(seenByTruncation).covers(cursor.position())) {
            Row identity = cursor.change(key, before, after).identity();
            window.attempt(
                    key,
                    new RowChange(key.pair().twin, Operation.DELETE, identity, null, truncation),
                    seenByTruncation);
            claim = requireNonNull(window.claims.get(key));
            claim.written = true;
        }
        Claim.Attempt attempt = claim == null ? null : claim.lastBefore(cursor.position());
        if (claim == null || attempt == null) {
            return;
        }
        claim.disturbed = true;
        if (kind == Journal.Kind.CHANGE) {
            attempt.rival = cursor.change(key, before, after);
            attempt.resent = null;
        } else {
            attempt.withheld = kind == Journal.Kind.WITHHELD && (attempt.resent == null || attempt.withheld);
            attempt.resent = cursor.change(key, before, after);
        }
    }

    /**
     * For a load or a truncation, which changes rows that the log does not name. The hub has changed a row unless it has what the
     * branch started from.
     *
     * @param cause null if its time is not known, which leaves the rules by time a tie
     */
    private void compareValues(Claim claim, Position position, @Nullable Transaction cause) {
        Claim.Attempt attempt = claim.lastBefore(position);
        if (attempt == null) {
            return;
        }
        Pair pair = claim.key.pair();
        RowChange first = claim.attempts.get(0).change;
        Row key = pair.atHub(pair.name(first.table(), first.identity()));
        Row current = key == null ? null : pair.fetch(hub.source(), key);
        claim.disturbed = true;
        attempt.overwritten = true;
        attempt.resent = null;
        boolean unchanged = first.table().equals(pair.rising) && pair.areEqual(current, first.before());
        attempt.rival = key == null || (unchanged && attempt.equals(claim.last()))
                ? null
                : new RowChange(
                        pair.hub,
                        current == null ? Operation.DELETE : Operation.UPDATE,
                        Layout.only(pair.hub.key(), key),
                        current,
                        requireNonNullElse(cause, attempt.change.transaction()));
    }

    private void judgeAll(boolean late) {
        for (Claim claim : window.claims.values()) {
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

    private void resend(Pair pair, RowChange change) {
        resends.add(pair.name(change.table(), requireNonNullElse(change.after(), change.identity())));
    }

    private void resendIfRespelled(Pair pair, RowChange rival) {
        if (pair.hasSpellings()) {
            resend(pair, rival);
        }
    }

    private void write(List<RowChange> changes) {
        Map<RowKey, Long> times = new HashMap<>();
        for (Claim claim : window.claims.values()) {
            if (!claim.lost) {
                claim.written = true;
                times.put(claim.key, claim.last().change.transaction().commitEpochMicros());
            }
        }
        correct();
        hub.date(times);
        if (!changes.isEmpty() && !Halving.tries(hub.applier(), hub.plan(hub.strategy(), changes))) {
            new Halving(hub.applier(), new Clashes(hub, judge, window, resends)::settle)
                    .apply(hub.plan(Strategy.SERIAL, changes));
        }
    }

    private void correct() {
        if (corrections.isEmpty()) {
            return;
        }
        Map<RowKey, Long> times = new HashMap<>();
        corrections.forEach((key, change) -> times.put(key, change.transaction().commitEpochMicros()));
        hub.date(times);
        corrections.forEach((key, change) -> {
            Claim claim = requireNonNull(window.claims.get(key));
            if (hub.put(key.pair(), change.identity(), change.after())) {
                claim.written = true;
            } else if (claim.written && emptied.isEmpty()) {
                // The next try meets this conflict before it writes.
                throw ReplicationException.retry("a late conflict in " + key.pair().hub + " met a unique value");
            } else {
                judge.note(new Judge.Dispute(key.pair(), change, claim.last().change, true, false), OVERTAKEN, false);
                resend(key.pair(), change);
            }
        });
        corrections.clear();
    }
}
