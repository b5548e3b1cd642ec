package millrace.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Column;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.target.Counts;
import millrace.api.target.Destination;
import millrace.api.target.Ownership;
import millrace.api.target.Step;
import millrace.api.target.Step.Action;
import millrace.api.target.Step.Batch;

/** Applies steps a batch at a time, and converts each change that the target disagrees with. */
final class Compensator {
    private final Link link;
    private final BatchWriter writer;
    private final Map<Table, Destination> destinations;
    private final Ownership.RowFetcher source;

    Compensator(Link link, BatchWriter writer, List<Destination> destinations, Ownership.RowFetcher source) {
        this.link = link;
        this.writer = writer;
        this.destinations = destinations.stream().collect(Collectors.toMap(Destination::table, Function.identity()));
        this.source = source;
    }

    /** Returns the compensations made, for the tables that needed any. */
    Map<Table, Counts> apply(List<Step> steps) {
        Map<Table, Counts> made = new HashMap<>();
        for (Step step : steps) {
            try {
                if (step instanceof Batch batch) {
                    Changes.inPieces(batch, piece -> apply(piece, made));
                } else if (step instanceof Step.Truncate truncate) {
                    writer.empty(truncate.truncation().tables());
                }
            } catch (SQLException e) {
                throw link.dialect.translate(e, describe(step));
            }
        }
        return made;
    }

    private void apply(Batch batch, Map<Table, Counts> made) throws SQLException {
        switch (batch.action()) {
            case INSERT -> insertOrUpdate(batch.table(), batch.changes(), changes -> count(changes, made));
            case UPDATE -> {
                List<RowChange> missing = write(batch).missing();
                count(missing, made);
                writer.insert(batch.table(), asInserts(missing));
            }
            case MOVE -> {
                List<RowChange> unmoved = move(batch);
                count(unmoved, made);
                // The row may be under its new key already, as after a load that ran ahead of the log.
                insertOrUpdate(batch.table(), asInserts(unmoved), changes -> {});
            }
            case DELETE -> count(write(batch).missing(), made);
            case PURGE -> write(batch);
        }
    }

    /**
     * Returns the changes whose rows are now under neither key or under the new one. A stray row under the new key shows
     * as a duplicate, which says nothing certain until the change is tried alone, in source order.
     */
    private List<RowChange> move(Batch batch) throws SQLException {
        if (batch.changes().size() > 1 || destination(batch.table()).linked()) {
            return write(batch).missing();
        }
        Savepoint before = link.connection.setSavepoint();
        List<RowChange> unmoved = batch.changes();
        try {
            unmoved = write(batch).missing();
        } catch (SQLException e) {
            if (!link.dialect.isDuplicateKey(e)) {
                throw e;
            }
            writer.reset();
            link.connection.rollback(before);
            List<RowChange> arrived =
                    List.of(asInsert(unmoved.get(0), unmoved.get(0).newRow()));
            if (unmoved.get(0).before() == null
                    || write(new Batch(batch.table(), Action.UPDATE, arrived, false))
                            .found()
                            .isEmpty()) {
                throw e;
            }
            write(new Batch(batch.table(), Action.DELETE, unmoved, false));
        }
        link.connection.releaseSavepoint(before);
        return unmoved;
    }

    private void insertOrUpdate(Table table, List<RowChange> inserts, Consumer<List<RowChange>> updated)
            throws SQLException {
        if (inserts.isEmpty() || destination(table).key().isEmpty()) {
            writer.insert(table, inserts);
            return;
        }
        // A move writes the key too, which the target may hold in another spelling.
        Outcome outcome = write(new Batch(table, Action.MOVE, inserts, false));
        updated.accept(outcome.found());
        writer.insert(table, outcome.missing());
    }

    /**
     * Completes each row from the source. A value fetched now may be newer than the change, and the log then sets it
     * again. A row that is gone from the source is left out, since the log will delete it or move it.
     */
    private List<RowChange> asInserts(List<RowChange> updates) {
        List<RowChange> inserts = new ArrayList<>(updates.size());
        for (RowChange update : updates) {
            Row row = update.newRow();
            if (lacksValue(update.table(), row)) {
                Row current = source.fetch(update.table(), row);
                if (current == null) {
                    continue;
                }
                row = row.filledFrom(current);
            }
            inserts.add(asInsert(update, row));
        }
        return inserts;
    }

    private static RowChange asInsert(RowChange update, Row row) {
        return new RowChange(update.table(), Operation.INSERT, null, row, update.transaction());
    }

    private static boolean lacksValue(Table table, Row row) {
        int cell = row.start();
        for (Column column : table.columns()) {
            if (row.length(cell) == Row.ABSENT && !column.generated()) {
                return true;
            }
            cell = row.next(cell);
        }
        return false;
    }

    private record Outcome(List<RowChange> found, List<RowChange> missing) {}

    private Outcome write(Batch batch) throws SQLException {
        int[] matches = writer.write(batch);
        Outcome outcome = new Outcome(new ArrayList<>(), new ArrayList<>());
        for (int index = 0; index < matches.length; index++) {
            RowChange change = batch.changes().get(index);
            if (matches[index] > 1) {
                throw ReplicationException.stop(new Problem(
                        batch.table().name(),
                        Changes.row(destination(batch.table()), change) + " is there " + matches[index] + " times",
                        "delete the extra rows at the target, and give that table a primary key"));
            }
            (matches[index] == 0 ? outcome.missing() : outcome.found()).add(change);
        }
        return outcome;
    }

    private static void count(List<RowChange> converted, Map<Table, Counts> made) {
        for (RowChange change : converted) {
            made.merge(change.table(), Counts.compensated(change.operation(), 1), Counts::plus);
        }
    }

    private String describe(Step step) {
        if (!(step instanceof Batch batch)) {
            return "truncate "
                    + ((Step.Truncate) step)
                            .truncation().tables().stream()
                                    .map(emptied ->
                                            destination(emptied.table()).name().toString())
                                    .collect(joining(", "));
        }
        RowChange first = batch.changes().get(0);
        return batch.changes().size() == 1
                ? first.operation().name().toLowerCase(Locale.ROOT) + " "
                        + Changes.row(destination(batch.table()), first)
                : "apply changes to " + destination(batch.table()).name();
    }

    private Destination destination(Table table) {
        return requireNonNull(destinations.get(table));
    }
}
