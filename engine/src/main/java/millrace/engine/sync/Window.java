package millrace.engine.sync;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.api.data.Operation;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Transaction;
import millrace.engine.plan.ChangeCounter;
import org.jspecify.annotations.Nullable;

/** A stretch of the branch's own changes, which are judged together so that each row's last one competes. */
final class Window {
    /** What a change costs beyond its cells, with its claim. */
    private static final int OVERHEAD = 400;

    final Map<RowKey, Claim> claims = new LinkedHashMap<>();
    final Set<Pair> pairs = new HashSet<>();

    /** Rows that the branch has given up for a unique value. A window ends with the transaction that says so. */
    final List<Note.Named> evicted = new ArrayList<>();

    private final List<Item> items = new ArrayList<>();
    private long bytes;
    private @Nullable Position underWay;

    /** With a {@code second} attempt it is a change of key. */
    private record Item(RowChange change, Claim.Attempt first, Claim.@Nullable Attempt second) {}

    /** See {@link Claim#underWay}, for the changes that follow. */
    void noteUnderWay(@Nullable Position position) {
        underWay = position;
    }

    /** Takes a change of {@link Pair#rising}. */
    void add(Pair pair, RowChange change, @Nullable Position seen) {
        pairs.add(pair);
        bytes += change.size() + OVERHEAD;
        RowKey from = pair.keyOf(pair.rising, change.identity());
        Row after = change.after();
        RowKey to = after == null || pair.spellsAlike(pair.rising, change.identity(), after)
                ? from
                : pair.keyOf(pair.rising, after);
        if (from.equals(to)) {
            items.add(new Item(change, attempt(from, change, seen), null));
        } else {
            Transaction transaction = change.transaction();
            items.add(new Item(
                    change,
                    attempt(
                            from,
                            new RowChange(pair.rising, Operation.DELETE, change.before(), null, transaction),
                            seen),
                    attempt(to, new RowChange(pair.rising, Operation.INSERT, null, after, transaction), seen)));
        }
    }

    Claim.Attempt attempt(RowKey key, RowChange change, @Nullable Position seen) {
        Claim.Attempt attempt = new Claim.Attempt(change, items.size(), seen);
        Claim claim = claims.computeIfAbsent(key, Claim::new);
        claim.attempts.add(attempt);
        claim.underWay = underWay;
        return attempt;
    }

    /** Whether a change to this row is kept that comes before the attempt. */
    boolean writesBefore(RowKey key, Claim.Attempt attempt) {
        Claim claim = claims.get(key);
        return claim != null && claim.attempts.stream().anyMatch(each -> !each.dropped && each.place < attempt.place);
    }

    boolean isEmpty() {
        return items.isEmpty() && evicted.isEmpty();
    }

    long bytes() {
        return bytes;
    }

    /** The changes that have not been dropped, in order. */
    List<RowChange> kept() {
        List<RowChange> kept = new ArrayList<>(items.size());
        for (Item item : items) {
            Claim.Attempt second = item.second();
            if (!item.first().dropped) {
                kept.add(second == null || !second.dropped ? item.change() : item.first().change);
            } else if (second != null && !second.dropped) {
                kept.add(second.change);
            }
        }
        return kept;
    }

    void countInto(ChangeCounter counter) {
        items.forEach(item -> counter.add(item.change()));
    }
}
