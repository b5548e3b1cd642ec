package millrace.engine.sync;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Set;
import millrace.api.data.Operation;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Transaction;
import org.jspecify.annotations.Nullable;

/** Finds in the journal what came down for a window's rows, and gives each to the last of the branch's changes that had not seen it. */
final class Rivals {
    private final HubSide hub;
    private final Window window;
    private final Journal.Cursor cursor;
    private final @Nullable Emptying emptying;

    /** A truncation at the branch, which claims every row of these tables. */
    record Emptying(Set<Pair> pairs, Transaction transaction, Position seen) {}

    Rivals(HubSide hub, Window window, @Nullable Emptying emptying) {
        this.hub = hub;
        this.window = window;
        this.emptying = emptying;
        this.cursor = hub.journal().cursor();
    }

    /** Finds what no journal has: a load, or an alteration, after a change. */
    void lookBack() {
        for (Pair pair : window.pairs.values()) {
            Position since = requireNonNull(hub.knownSince().get(pair));
            if (pair.isFormer() || !window.saw(since)) {
                for (Claim claim : window.claimsOn(pair)) {
                    compareValues(claim, since, null);
                    if (pair.isFormer()) {
                        // The two sides may make different rows of it.
                        claim.last().overwritten = true;
                        claim.disturbed = true;
                    }
                }
            }
        }
    }

    /** Goes on to the journal's end. */
    void scan() {
        cursor.advance((kind, pair, before, after) -> {
            boolean concerns = window.pairs.containsKey(pair.rising) || isEmptied(pair);
            if (!concerns || window.saw(cursor.position())) {
                return;
            }
            if (kind == Journal.Kind.TRUNCATION) {
                window.claimsOn(pair)
                        .forEach(claim -> compareValues(claim, cursor.position(), cursor.transaction(claim.key)));
                return;
            }
            RowKey from = pair.keyOf(pair.hub, requireNonNull(before != null ? before : after));
            RowKey to = pair.newKey(pair.hub, before, after);
            meet(kind, from, before, to == null ? after : null);
            if (to != null) {
                meet(kind, to, null, after);
            }
        });
    }

    private boolean isEmptied(Pair pair) {
        return emptying != null && emptying.pairs().contains(pair);
    }

    private void meet(Journal.Kind kind, RowKey key, @Nullable Row before, @Nullable Row after) {
        Claim claim = window.claims().get(key);
        if (claim == null
                && emptying != null
                && isEmptied(key.pair())
                && !emptying.seen().covers(cursor.position())) {
            Row identity = cursor.change(key, before, after).identity();
            claim = window.claimDeleted(
                    key,
                    new RowChange(key.pair().twin, Operation.DELETE, identity, null, emptying.transaction()),
                    emptying.seen());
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
                        key.only(pair.hub.key()),
                        current,
                        requireNonNullElse(cause, attempt.change.transaction()));
    }
}
