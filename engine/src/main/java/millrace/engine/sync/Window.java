package millrace.engine.sync;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import millrace.api.data.Operation;
import millrace.api.data.Position;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Transaction;
import millrace.api.target.Step;
import millrace.api.target.Tally;
import millrace.engine.plan.ChangeCounter;
import millrace.engine.plan.Planner;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of the branch's own changes, which are judged together so that each row's last one competes. It is planned as it grows, as if
 * there were no conflict, and its changes are sorted into claims only when somebody asks. One thread fills it, and then another settles it.
 */
final class Window {
    /** What a change costs beyond its cells, with its claim. */
    private static final int OVERHEAD = 400;

    /** By their {@link Pair#rising}. */
    final Map<Table, Pair> pairs = new HashMap<>();

    /** Rows that the branch has given up for a unique value. A window ends with the transaction that says so. */
    final List<Note.Named> evicted = new ArrayList<>();

    private final List<RowChange> changes = new ArrayList<>();
    private final List<Stretch> stretches = new ArrayList<>();

    private final ChangeCounter counter = new ChangeCounter();
    private final Planner planner;
    private List<Step> plan = List.of();
    private long bytes;
    private boolean written;
    private @Nullable Map<RowKey, Claim> claims;
    private final List<Item> items = new ArrayList<>();

    /** From the change at this place on. See {@link Claim.Attempt#seen} and {@link Claim#underWay}. */
    private record Stretch(
            int first, @Nullable Position seen, @Nullable Position underWay) {}

    /** With a {@code second} attempt it is a change of key. */
    private record Item(RowChange change, Claim.Attempt first, Claim.@Nullable Attempt second) {}

    Window(Planner planner) {
        this.planner = planner;
    }

    /** Takes a change of {@link Pair#rising}. */
    void add(Pair pair, RowChange change, @Nullable Position seen, @Nullable Position underWay) {
        Stretch last = stretches.isEmpty() ? null : stretches.get(stretches.size() - 1);
        if (last == null || !Objects.equals(last.seen(), seen) || !Objects.equals(last.underWay(), underWay)) {
            stretches.add(new Stretch(changes.size(), seen, underWay));
        }
        pairs.putIfAbsent(pair.rising, pair);
        changes.add(change);
        bytes += change.size() + OVERHEAD;
        planner.add(change);
        counter.add(change);
    }

    /** Comes after its last change. */
    Window sealed() {
        plan = planner.finish();
        return this;
    }

    boolean isEmpty() {
        return changes.isEmpty() && evicted.isEmpty();
    }

    long bytes() {
        return bytes;
    }

    long latestMicros() {
        return changes.isEmpty()
                ? 0
                : changes.get(changes.size() - 1).transaction().commitEpochMicros();
    }

    Note.Times times() {
        Note.Dates dates = new Note.Dates();
        for (RowChange change : changes) {
            Pair pair = requireNonNull(pairs.get(change.table()));
            dates.add(pair.keyOf(pair.rising, change.identity()), change.transaction());
            RowKey moved = pair.newKey(pair.rising, change.before(), change.after());
            if (moved != null) {
                dates.add(moved, change.transaction());
            }
        }
        return dates.times();
    }

    Map<Table, Tally> tallies() {
        return counter.tallies();
    }

    /** Whether each of its changes had seen this much of the hub's log. */
    boolean saw(Position position) {
        Position least = stretches.isEmpty() ? null : stretches.get(0).seen();
        return least != null && least.covers(position);
    }

    /** Any thread may call this. */
    synchronized Map<RowKey, Claim> claims() {
        if (claims == null) {
            claims = new LinkedHashMap<>();
            int stretch = 0;
            for (RowChange change : changes) {
                if (stretch + 1 < stretches.size() && stretches.get(stretch + 1).first() == items.size()) {
                    stretch++;
                }
                items.add(claim(change, stretches.get(stretch)));
            }
        }
        return claims;
    }

    List<Claim> claimsOn(Pair pair) {
        return claims().values().stream()
                .filter(claim -> claim.key.pair().equals(pair))
                .toList();
    }

    /** The claims, if anything has asked for them. */
    synchronized Collection<Claim> examined() {
        return claims == null ? List.of() : claims.values();
    }

    private Item claim(RowChange change, Stretch stretch) {
        Pair pair = requireNonNull(pairs.get(change.table()));
        RowKey from = pair.keyOf(pair.rising, change.identity());
        RowKey to = pair.newKey(pair.rising, change.before(), change.after());
        if (to == null) {
            return new Item(change, attempt(from, change, stretch), null);
        }
        Transaction transaction = change.transaction();
        return new Item(
                change,
                attempt(
                        from,
                        new RowChange(pair.rising, Operation.DELETE, change.before(), null, transaction),
                        stretch),
                attempt(to, new RowChange(pair.rising, Operation.INSERT, null, change.after(), transaction), stretch));
    }

    private Claim.Attempt attempt(RowKey key, RowChange change, Stretch stretch) {
        Claim.Attempt attempt = new Claim.Attempt(change, items.size(), stretch.seen());
        Claim claim = claims().computeIfAbsent(key, Claim::new);
        claim.attempts.add(attempt);
        claim.underWay = stretch.underWay();
        claim.written |= written;
        return attempt;
    }

    /** For a row that a truncation has deleted. */
    Claim claimDeleted(RowKey key, RowChange delete, @Nullable Position seen) {
        attempt(key, delete, new Stretch(0, seen, null));
        Claim claim = requireNonNull(claims().get(key));
        claim.written = true;
        return claim;
    }

    /** Says that each change that has not lost is being written. */
    synchronized void noteWritten() {
        written = true;
        examined().forEach(claim -> claim.written |= !claim.lost);
    }

    /** Whether a change to this row is kept that comes before the attempt. */
    boolean writesBefore(RowKey key, Claim.Attempt attempt) {
        Claim claim = claims().get(key);
        return claim != null && claim.attempts.stream().anyMatch(each -> !each.dropped && each.place < attempt.place);
    }

    /** The plan for all of its changes. Empty if one has been dropped. */
    Optional<List<Step>> wholePlan() {
        return kept().equals(changes) ? Optional.of(plan) : Optional.empty();
    }

    /** The changes that have not been dropped, in order. */
    synchronized List<RowChange> kept() {
        if (claims == null) {
            return changes;
        }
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
}
