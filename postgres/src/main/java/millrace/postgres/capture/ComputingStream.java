package millrace.postgres.capture;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.source.ChangeStream;
import millrace.postgres.catalog.Layout;
import millrace.postgres.session.SharedConnection;
import org.jspecify.annotations.Nullable;

/** A stream with the generated columns that the log leaves out, for a target that cannot compute them. */
final class ComputingStream implements ChangeStream.Filter {
    /** How much is read ahead, so that many rows share a round trip. */
    private static final int MOST_EVENTS = 4_000;

    private static final int MOST_BYTES = 4 << 20;

    private final ChangeStream stream;
    private final SharedConnection source;
    private final Map<Table, List<Formula>> formulas;
    private final BiFunction<Table, Row, @Nullable Row> fetcher;
    private final Deque<Event> ready = new ArrayDeque<>();

    /** What ended the reading ahead. The transactions before it are delivered first. */
    private @Nullable ReplicationException failure;

    private ComputingStream(
            ChangeStream stream,
            SharedConnection source,
            Map<Table, List<Formula>> formulas,
            BiFunction<Table, Row, @Nullable Row> fetcher) {
        this.stream = stream;
        this.source = source;
        this.formulas = formulas;
        this.fetcher = fetcher;
    }

    /** The stream itself, if its log has every column of these tables. */
    static ChangeStream around(
            ChangeStream stream,
            SharedConnection source,
            Set<Table> tables,
            Function<Table, Layout> layouts,
            BiFunction<Table, Row, @Nullable Row> fetcher) {
        Map<Table, List<Formula>> formulas = new HashMap<>();
        for (Table table : tables) {
            if (table.columns().stream().anyMatch(Formula::isNeeded)) {
                formulas.put(
                        table,
                        source.get(
                                "read the expressions of " + table,
                                connection -> Formula.of(
                                        connection,
                                        table,
                                        layouts.apply(table).root().oid())));
            }
        }
        return formulas.isEmpty() ? stream : new ComputingStream(stream, source, formulas, fetcher);
    }

    @Override
    public @Nullable Event next() {
        if (!ready.isEmpty()) {
            return ready.remove();
        }
        if (failure != null) {
            throw failure;
        }
        Event first = stream.next();
        if (!(first instanceof RowChange change) || !formulas.containsKey(change.table())) {
            return first;
        }
        List<Event> events = readAhead(change);
        formulas.forEach((table, ofTable) -> ofTable.forEach(formula -> {
            compute(events, table, formula, true);
            if (table.fullBeforeImages()) {
                compute(events, table, formula, false);
            }
        }));
        ready.addAll(events);
        return ready.remove();
    }

    private List<Event> readAhead(RowChange first) {
        List<Event> events = new ArrayList<>();
        long bytes = 0;
        for (Event event = first; event != null; event = nextUnlessItFails()) {
            events.add(event);
            bytes += event instanceof RowChange change ? change.size() : 0;
            if (events.size() >= MOST_EVENTS || bytes >= MOST_BYTES || (event instanceof Commit && !stream.behind())) {
                break;
            }
        }
        return events;
    }

    private @Nullable Event nextUnlessItFails() {
        try {
            return stream.next();
        } catch (ReplicationException e) {
            failure = e;
            return null;
        }
    }

    private void compute(List<Event> events, Table table, Formula formula, boolean after) {
        Map<Integer, Row> inputs = new LinkedHashMap<>();
        long bytes = 0;
        for (int place = 0; place < events.size(); place++) {
            Row row = events.get(place) instanceof RowChange change
                            && change.table().equals(table)
                    ? image(change, after)
                    : null;
            Row whole = row == null ? null : withInputs(table, formula, row);
            if (whole != null) {
                inputs.put(place, whole);
                bytes += whole.size();
            }
            if (!inputs.isEmpty() && (bytes >= MOST_BYTES || place == events.size() - 1)) {
                fill(events, inputs, formula, after);
                inputs.clear();
                bytes = 0;
            }
        }
    }

    /** The inputs are by the places of their changes. */
    private void fill(List<Event> events, Map<Integer, Row> inputs, Formula formula, boolean after) {
        List<Row> rows = inputs.keySet().stream()
                .map(place -> requireNonNull(image((RowChange) events.get(place), after)))
                .toList();
        Iterator<Row> filled = source.get(
                        "compute a generated column",
                        connection -> formula.fill(connection, rows, List.copyOf(inputs.values())))
                .iterator();
        for (int place : inputs.keySet()) {
            RowChange change = (RowChange) events.get(place);
            events.set(
                    place,
                    new RowChange(
                            change.table(),
                            change.operation(),
                            after ? change.before() : filled.next(),
                            after ? filled.next() : change.after(),
                            change.transaction()));
        }
    }

    private static @Nullable Row image(RowChange change, boolean after) {
        return after ? change.after() : change.before();
    }

    /**
     * Null if the value stays as it is, since no input was sent. One that alone was not is fetched: if that has changed since,
     * the log has the change, and the value is computed again then.
     */
    private @Nullable Row withInputs(Table table, Formula formula, Row row) {
        long unsent = formula.inputs().stream()
                .filter(input -> row.length(row.cell(input)) == Row.ABSENT)
                .count();
        if (unsent == 0) {
            return row;
        }
        Row current = unsent == formula.inputs().size() ? null : fetcher.apply(table, row);
        return current == null ? null : row.filledFrom(current);
    }

    @Override
    public ChangeStream inner() {
        return stream;
    }
}
