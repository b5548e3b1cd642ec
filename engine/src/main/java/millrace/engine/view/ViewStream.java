package millrace.engine.view;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.Stream;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Cascade;
import millrace.api.data.Event;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Slabs;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.data.Transaction;
import millrace.api.data.Truncation;
import millrace.api.source.ChangeStream;
import millrace.api.source.Interest;
import org.jspecify.annotations.Nullable;

/** Rewrites each change for each view of its table. */
final class ViewStream implements ChangeStream.Filter {
    private record Followed(View view, Position since) {
        boolean lacks(Transaction transaction) {
            return !since.covers(requireNonNull(transaction.end()));
        }
    }

    private final ChangeStream stream;
    private final Map<Table, List<Followed>> byOrigin = new HashMap<>();
    private final Map<TableName, View> byName = new HashMap<>();
    private final Queue<Event> ready = new ArrayDeque<>();
    private final Slabs slabs = new Slabs();

    private ViewStream(ChangeStream stream) {
        this.stream = stream;
    }

    /** With no view, that is the stream itself. */
    static ChangeStream of(ChangeStream stream, Map<Table, Interest> tables) {
        if (tables.keySet().stream().allMatch(table -> table.lens() == null)) {
            return stream;
        }
        ViewStream seen = new ViewStream(stream);
        tables.forEach((table, interest) -> {
            View view = View.of(table);
            if (view != null) {
                seen.byOrigin
                        .computeIfAbsent(view.origin(), unused -> new ArrayList<>())
                        .add(new Followed(view, interest.since()));
                seen.byName.put(table.name(), view);
            }
        });
        return seen;
    }

    /** A change that comes to nothing is passed over, but never so many that the source stops hearing from the Reader. */
    @Override
    public @Nullable Event next() {
        for (int passed = 0; ready.isEmpty() && passed < 10_000; passed++) {
            Event event = stream.next();
            if (event instanceof RowChange change) {
                rewrite(change);
            } else if (event instanceof Truncation truncation) {
                return new Truncation(
                        truncation.tables().stream()
                                .flatMap(emptied -> seen(emptied, truncation.transaction()))
                                .toList(),
                        truncation.transaction());
            } else if (event instanceof Cascade cascade
                    && byName.containsKey(cascade.reference().child())) {
                return new Cascade(
                        requireNonNull(byName.get(cascade.reference().child())).seen(cascade.reference()),
                        cascade.cause());
            } else {
                return event;
            }
        }
        return ready.poll();
    }

    private void rewrite(RowChange change) {
        List<Followed> views = byOrigin.get(change.table());
        if (views == null) {
            ready.add(change);
            return;
        }
        for (Followed followed : views) {
            RowChange seen = views.size() == 1 || followed.lacks(change.transaction())
                    ? followed.view().rewrite(change)
                    : null;
            if (seen != null) {
                ready.add(new RowChange(
                        seen.table(),
                        seen.operation(),
                        packed(seen.before()),
                        packed(seen.after()),
                        followed.view().transactionOf(change)));
            }
        }
    }

    /** A row that stayed among those that were left out would hold their memory too, uncounted. */
    private @Nullable Row packed(@Nullable Row row) {
        if (row == null) {
            return null;
        }
        Row copy = slabs.allot(row.size());
        System.arraycopy(row.bytes(), row.start(), copy.bytes(), copy.start(), row.size());
        return copy;
    }

    /** The condition for a part's rows is in the origin's columns. */
    private Stream<Truncation.Emptied> seen(Truncation.Emptied emptied, Transaction transaction) {
        List<Followed> views = byOrigin.get(emptied.table());
        if (views == null) {
            return Stream.of(emptied);
        }
        if (!emptied.parts().isEmpty()
                && views.stream().anyMatch(followed -> !followed.view().keepsValues())) {
            throw ReplicationException.emptiedInPart(emptied.table().name());
        }
        return views.stream()
                .filter(followed -> views.size() == 1 || followed.lacks(transaction))
                .map(followed -> new Truncation.Emptied(followed.view().table, emptied.parts()));
    }

    @Override
    public ChangeStream inner() {
        return stream;
    }
}
