package millrace.engine.sync;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.data.Event;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Transaction;
import millrace.api.data.Truncation;
import millrace.api.source.Interest;
import millrace.api.source.Source;
import millrace.api.target.Destination;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import millrace.api.target.Target;
import millrace.engine.setup.Settings;
import org.jspecify.annotations.Nullable;

/**
 * For a comparison of the two sides, the branch's changes that a snapshot of the hub may lack. It is opened before that snapshot is
 * taken, and read once the branch's view has begun.
 */
public final class Pending implements AutoCloseable {
    private final WayBack back;
    private final MarkedSource branch;
    private final List<Pair> pairs = new ArrayList<>();
    private final Map<Table, Interest> interests = new HashMap<>();
    private @Nullable Unsettled unsettled;

    public Pending(WayBack back) {
        this.back = back;
        this.branch = new MarkedSource(back.reverse().source().get());
    }

    /** The source is a {@link MarkedSource}, and the {@code copies} are those to be compared. */
    public void open(Source source, Target target, List<Destination> copies, Settings settings) {
        try (Target hub = Uplink.open(back.reverse(), back.id())) {
            Progress progress = hub.progress();
            if (progress == null || progress.bookmark() == null) {
                return;
            }
            List<Table> logged =
                    branch.survey(Uplink.named(copies), progress.id()).tables();
            pairs.addAll(Pairs.of(copies, logged, ((MarkedSource) source).peer(), hub, settings)
                    .all());
            Unsettled log = Unsettled.open(back, branch, hub, target, logged);
            unsettled = log;
            for (Pair pair : pairs) {
                TableProgress state = log.progress().tables().get(pair.logged.name());
                interests.put(pair.logged, new Interest(log.from(), state == null ? "" : state.lineage(), true));
            }
        }
    }

    /** Hands over a delete of each row that they change, or a truncation, as events of the hub's tables. */
    public void read(Consumer<Event> events) {
        if (unsettled != null) {
            Map<Table, Pair> byLogged = pairs.stream().collect(Collectors.toMap(pair -> pair.logged, pair -> pair));
            unsettled.read(interests, event -> raise(event, byLogged, events), row -> give(row, events));
        }
    }

    private void raise(Event event, Map<Table, Pair> byLogged, Consumer<Event> events) {
        if (event instanceof Truncation truncation) {
            List<Table> emptied = truncation.tables().stream()
                    .map(table -> requireNonNull(byLogged.get(table.table())).hub)
                    .toList();
            events.accept(new Truncation(Truncation.Emptied.whole(emptied), truncation.transaction()));
        } else if (event instanceof RowChange change) {
            Pair pair = requireNonNull(byLogged.get(change.table()));
            RowChange raised = pair.raise(change);
            Stream.concat(Stream.of(raised.identity()), Stream.ofNullable(raised.after()))
                    .map(row -> pair.name(pair.rising, row))
                    .distinct()
                    .forEach(row -> give(row, events));
        }
    }

    private void give(Note.Named row, Consumer<Event> events) {
        for (Pair pair : pairs) {
            Row key = pair.hub.name().equals(row.table()) ? pair.atHub(row) : null;
            if (key != null) {
                events.accept(new RowChange(pair.hub, Operation.DELETE, key, null, Transaction.NONE));
            }
        }
    }

    @Override
    public void close() {
        try (branch) {
            Optional.ofNullable(unsettled).ifPresent(Unsettled::close);
        }
    }
}
