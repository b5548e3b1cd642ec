package millrace.engine.sync;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import org.jspecify.annotations.Nullable;

/**
 * Settles each change of a window that the hub refuses because another row has one of its unique values. The loser's change is undone:
 * its row is as the other side knew it, or else is deleted.
 *
 * @param resends is given the rows that the branch needs again
 */
record Clashes(HubSide hub, Judge judge, Window window, List<Note.Named> resends) {
    /** The branch knew of the row that has the value, so its own change to that row must have lost. */
    private static final String TAKEN = "taken";

    /** A row that is in the way, and its first and last changes that the branch had not seen. */
    private static final class Holder {
        final Row key;

        @Nullable
        RowChange first;

        @Nullable
        RowChange last;

        Holder(Row key) {
            this.key = key;
        }
    }

    Halving.Verdict settle(RowChange refused) {
        Pair pair = requireNonNull(window.pairs.get(refused.table()));
        Claim claim = requireNonNull(window.claims().get(pair.keyOf(pair.rising, refused.newRow())));
        RowKey former = pair.keyOf(pair.rising, refused.identity());
        boolean keepsKey = former.equals(claim.key);
        if (keepsKey && !isLast(claim, refused)) {
            // A later change brings the whole row, whatever this one was refused for.
            return Halving.Verdict.LEAVE_OUT;
        }
        Map<RowKey, Holder> holders = holders(pair, refused);
        holders.keySet().removeAll(List.of(claim.key, former));
        if (holders.isEmpty()) {
            return Halving.Verdict.EXPLAIN;
        }
        hub.vigil().catchUp(true);
        trace(pair, holders, claim.last());
        for (Map.Entry<RowKey, Holder> holder : holders.entrySet()) {
            if (hubWins(holder.getKey(), holder.getValue(), claim, refused)) {
                claim.lost |= isLast(claim, refused);
                resends.add(pair.name(pair.rising, refused.newRow()));
                if (!keepsKey) {
                    resends.add(pair.name(pair.rising, refused.identity()));
                }
                return Halving.Verdict.LEAVE_OUT;
            }
        }
        for (Map.Entry<RowKey, Holder> holder : holders.entrySet()) {
            if (!giveWay(holder.getKey(), holder.getValue(), refused)) {
                return Halving.Verdict.EXPLAIN;
            }
        }
        return Halving.Verdict.TRY_AGAIN;
    }

    private static boolean isLast(Claim claim, RowChange change) {
        return Values.areSame(change.table(), claim.last().change.after(), change.after());
    }

    private Map<RowKey, Holder> holders(Pair pair, RowChange change) {
        Map<RowKey, Holder> holders = new LinkedHashMap<>();
        for (Row row : hub.desk().holders(pair.rising, change.newRow())) {
            Row key = pair.atHub(pair.name(pair.rising, row));
            if (key != null) {
                holders.put(pair.keyOf(pair.rising, row), new Holder(key));
            }
        }
        return holders;
    }

    private void trace(Pair pair, Map<RowKey, Holder> holders, Claim.Attempt attempt) {
        Journal.Cursor cursor = hub.journal().cursor();
        cursor.advance((kind, of, before, after) -> {
            if (kind != Journal.Kind.CHANGE || !of.equals(pair) || after == null) {
                return;
            }
            RowKey key = pair.keyOf(pair.hub, after);
            Holder holder = holders.get(key);
            if (holder != null && !attempt.saw(cursor.position())) {
                boolean moved = before != null && !pair.keyOf(pair.hub, before).equals(key);
                holder.last = cursor.change(key, moved ? null : before, after);
                holder.first = requireNonNullElse(holder.first, holder.last);
            }
        });
    }

    private boolean hubWins(RowKey key, Holder holder, Claim claim, RowChange refused) {
        Pair pair = key.pair();
        Row row = requireNonNullElse(pair.fetch(hub.source(), holder.key), holder.key);
        // If the branch has written the row since, it is no rival's change that has the value.
        if (holder.last != null
                && Values.areSame(pair.hub, row, holder.last.after())
                && !window.writesBefore(key, claim.last())) {
            return judge.decide(new Judge.Dispute(pair, holder.last, refused, true, false));
        }
        RowChange standing = new RowChange(pair.hub, Operation.INSERT, null, row, refused.transaction());
        judge.note(new Judge.Dispute(pair, standing, refused, true, false), TAKEN, true);
        return true;
    }

    /** Returns false if the hub keeps the row all the same. */
    private boolean giveWay(RowKey key, Holder holder, RowChange winner) {
        Pair pair = key.pair();
        resends.add(pair.name(pair.hub, holder.key));
        Row known = requireNonNull(holder.first).before();
        if (known != null
                && hub.put(pair, holder.key, known)
                && !holders(pair, winner).containsKey(key)) {
            return true;
        }
        return hub.put(pair, holder.key, null) && !holders(pair, winner).containsKey(key);
    }
}
