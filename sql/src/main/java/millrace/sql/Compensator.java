package millrace.sql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Truncation;
import millrace.api.target.Destination;
import millrace.api.target.RowFetcher;
import millrace.api.target.Step;
import millrace.api.target.Step.Action;
import millrace.api.target.Step.Batch;
import millrace.api.target.Tally;
import millrace.sql.history.Histories;
import millrace.sql.values.UnfitValueException;
import org.jspecify.annotations.Nullable;

/** Applies steps a batch at a time, and converts each change that the target disagrees with. */
final class Compensator {
    private final Link link;
    private final BatchWriter writer;
    private final Map<Table, Destination> destinations;
    private final RowFetcher source;
    private final Histories histories;
    private @Nullable Cascades cascades;

    Compensator(
            Link link,
            BatchWriter writer,
            Map<Table, Destination> destinations,
            RowFetcher source,
            Histories histories) {
        this.histories = histories;
        this.link = link;
        this.writer = writer;
        this.destinations = destinations;
        this.source = source;
    }

    /** Adds the compensations that it makes to {@code made}. */
    void apply(Step step, Map<Table, Tally> made) {
        try {
            carryOut(step, made);
        } catch (ReplicationException e) {
            throw step instanceof Batch batch ? e.whileWriting(batch.table().name()) : e;
        }
    }

    private void carryOut(Step step, Map<Table, Tally> made) {
        try {
            if (step instanceof Batch batch) {
                for (Batch piece : Pieces.of(batch)) {
                    apply(piece, made);
                }
            } else if (step instanceof Step.Truncate truncate) {
                truncate(truncate);
            } else if (step instanceof Step.Propagate propagate) {
                cascades().apply(propagate);
            } else {
                writer.checkDeferred();
                writer.flush();
            }
        } catch (SQLException e) {
            RowChange unfit = e instanceof UnfitValueException value && step instanceof Batch ? value.change() : null;
            throw link.dialect.translate(e, unfit == null ? describe(step) : describe(unfit));
        }
    }

    private void truncate(Step.Truncate step) throws SQLException {
        Truncation truncation = step.truncation();
        List<Truncation.Emptied> copies = new ArrayList<>();
        for (Truncation.Emptied emptied : truncation.tables()) {
            if (emptied.table().kind().isCopy()) {
                copies.add(emptied);
            } else {
                writer.planFreely();
                histories.truncate(emptied.table(), truncation);
            }
        }
        if (step.staysReadable()) {
            writer.deleteAll(copies.stream().map(Truncation.Emptied::table).toList());
        } else {
            writer.empty(copies);
        }
    }

    private Cascades cascades() {
        if (cascades == null) {
            cascades = new Cascades(
                    link.connection,
                    destinations.keySet().stream()
                            .map(link.dialect.tables()::copy)
                            .toList());
        }
        return cascades;
    }

    private void apply(Batch batch, Map<Table, Tally> made) throws SQLException {
        switch (batch.action()) {
            case INSERT -> insert(batch, made);
            case UPDATE -> {
                List<RowChange> missing = write(batch).missing();
                count(missing, made);
                writer.insertAll(batch.table(), asInserts(missing));
            }
            case MOVE -> {
                List<RowChange> unmoved = move(withCurrentValues(batch), made);
                count(unmoved, made);
                leaveOldKeys(batch.with(unmoved));
                // The row may be under its new key already, as after a load that ran ahead of the log.
                insertOrUpdate(batch.table(), asInserts(unmoved), changes -> {});
            }
            case DELETE -> count(write(batch).missing(), made);
            case PURGE -> write(batch);
            case DISPLACE -> count(write(batch).found(), made);
        }
    }

    private void insert(Batch batch, Map<Table, Tally> made) throws SQLException {
        if (destination(batch.table()).compensates(Operation.INSERT)) {
            insertOrUpdate(batch.table(), batch.changes(), changes -> count(changes, made));
            return;
        }
        try {
            writer.insertAll(batch.table(), batch.changes());
        } catch (SQLException e) {
            if (!link.dialect.isDuplicateKey(e)) {
                throw e;
            }
            ReplicationException refusal = link.dialect.translate(e, describe(batch));
            throw new ReplicationException(
                    refusal.kind(),
                    refusal.getMessage() + ". With `insert` under `compensate`, a row with the same key is overwritten",
                    e);
        }
    }

    /** A move also finds nothing where its new key is taken and no index says so. Its old row is then still there. */
    private void leaveOldKeys(Batch unmoved) throws SQLException {
        if (unmoved.changes().isEmpty()) {
            return;
        }
        Destination destination = destination(unmoved.table());
        List<RowChange> blocked = write(new Batch(unmoved.table(), Action.PURGE, unmoved.changes(), false))
                .found();
        if (!blocked.isEmpty() && (destination.linked() || !destination.keyIsEnforcedAtSource())) {
            throw ReplicationException.stop(
                    new Problem(
                            unmoved.table().name(),
                            RowNames.of(destination, blocked.get(0)) + " takes the key "
                                    + unmoved.table().describe(blocked.get(0).newRow(), destination.key())
                                    + ", which another row has",
                            "if the source has no such other row, delete it at the target. Otherwise name columns that are always unique under `key`"));
        }
    }

    /** Fetches each unsent value anew for its row's new key, if the one at the target may have been fetched. */
    private Batch withCurrentValues(Batch moves) {
        if (!source.isAheadOfLog(moves.table())) {
            return moves;
        }
        // The batch may hold updates in place too, to keep their order.
        return moves.with(moves.changes().stream()
                .map(move -> moves.table().sameKey(move.identity(), move.newRow())
                        ? move
                        : new RowChange(
                                move.table(),
                                move.operation(),
                                move.before(),
                                requireNonNullElse(completed(move), move.newRow()),
                                move.transaction()))
                .toList());
    }

    /**
     * Returns the changes that found no row under their old keys. A stray row under the new key shows
     * as a duplicate, which says nothing certain until the change is tried alone, in source order.
     */
    private List<RowChange> move(Batch batch, Map<Table, Tally> made) throws SQLException {
        if (batch.changes().size() > 1 || destination(batch.table()).linked() || !link.dialect.hasSavepoints()) {
            return write(batch).missing();
        }
        Savepoint before = link.connection.setSavepoint();
        List<RowChange> unmoved;
        try {
            unmoved = write(batch).missing();
        } catch (SQLException e) {
            if (!link.dialect.isDuplicateKey(e)) {
                throw e;
            }
            writer.reset();
            link.connection.rollback(before);
            // The stray row goes, and not the moving one, since only that one has the values which the log left out.
            RowChange move = batch.changes().get(0);
            List<RowChange> stray = List.of(move.inserting(move.newRow()));
            if (write(new Batch(batch.table(), Action.DELETE, stray, false))
                    .found()
                    .isEmpty()) {
                throw e;
            }
            unmoved = write(batch).missing();
            if (unmoved.isEmpty()) {
                count(batch.changes(), made);
            }
        }
        link.connection.releaseSavepoint(before);
        return unmoved;
    }

    private void insertOrUpdate(Table table, List<RowChange> inserts, Consumer<List<RowChange>> updated)
            throws SQLException {
        if (inserts.isEmpty() || destination(table).key().isEmpty()) {
            writer.insertAll(table, inserts);
            return;
        }
        if (destination(table).traits().contains(Destination.Trait.REPLACEABLE)) {
            // Where nothing can tell, a delete by key and a bulk insert do the same as an update in half the time.
            updated.accept(
                    write(new Batch(table, Action.DELETE, inserts, false)).found());
            writer.insertAll(table, inserts);
            return;
        }
        // A move writes the key too, which the target may hold in another spelling.
        Matches sorted = write(new Batch(table, Action.MOVE, inserts, false));
        updated.accept(sorted.found());
        writer.insertAll(table, sorted.missing());
    }

    /**
     * Completes each row from the source. A value fetched now may be newer than the change, and the log then sets it
     * again. A row that is gone from the source is left out, since the log will delete it or move it.
     */
    private List<RowChange> asInserts(List<RowChange> updates) {
        List<RowChange> inserts = new ArrayList<>(updates.size());
        for (RowChange update : updates) {
            Row row = completed(update);
            if (row != null) {
                inserts.add(update.inserting(row));
            }
        }
        return inserts;
    }

    /** The new row with no value left out, or null if the source no longer has it. */
    private @Nullable Row completed(RowChange update) {
        Row row = update.newRow();
        if (!update.table().lacksValue(row)) {
            return row;
        }
        RowFetcher.confirmNoCascadeSets(update.table(), row.marked(Row.ABSENT));
        Row current = source.fetch(update.table(), row);
        return current == null ? null : row.filledFrom(current);
    }

    private record Matches(List<RowChange> found, List<RowChange> missing) {}

    private Matches write(Batch batch) throws SQLException {
        int[] matches = writer.write(batch);
        Matches sorted = new Matches(new ArrayList<>(), new ArrayList<>());
        for (int index = 0; index < matches.length; index++) {
            RowChange change = batch.changes().get(index);
            if (matches[index] > 1) {
                throw ReplicationException.stop(
                        new Problem(
                                batch.table().name(),
                                RowNames.of(destination(batch.table()), change) + " is there " + matches[index]
                                        + " times",
                                destination(batch.table()).keyIsEnforcedAtSource()
                                        ? "delete the extra rows at the target, and give that table a primary key"
                                        : "name columns that are unique under `key`, or delete the extra rows at the target. `millrace diagnose` tests the key"));
            }
            (matches[index] == 0 ? sorted.missing() : sorted.found()).add(change);
        }
        return sorted;
    }

    private void count(List<RowChange> converted, Map<Table, Tally> made) {
        for (RowChange change : converted) {
            if (!destination(change.table()).compensates(change.operation())) {
                throw uncompensated(change);
            }
            made.merge(change.table(), Tally.of(change.operation(), 1), Tally::plus);
        }
    }

    private ReplicationException uncompensated(RowChange change) {
        String operation = change.operation().name().toLowerCase(Locale.ROOT);
        Problem problem = new Problem(
                change.table().name(),
                "the target disagrees with the " + operation + " of " + RowNames.of(destination(change.table()), change)
                        + ", and `compensate` leaves out `" + operation + "`",
                "make that row as the source had it before the change, or add `" + operation
                        + "` to `compensate`, and run again. Nothing is lost");
        return new ReplicationException(ReplicationException.Kind.REJECTED, problem.toString(), null);
    }

    private String describe(Step step) {
        if (step instanceof Step.Truncate truncate) {
            return "truncate "
                    + truncate.truncation().tables().stream()
                            .map(emptied -> destination(emptied.table()).name().toString())
                            .collect(joining(", "));
        }
        if (step instanceof Step.Propagate propagate) {
            return "repeat a cascade from " + propagate.reference().parent() + " into "
                    + propagate.reference().child();
        }
        if (!(step instanceof Batch batch)) {
            return "meet the deferred constraints";
        }
        return batch.changes().size() == 1
                ? describe(batch.changes().get(0))
                : "apply changes to " + destination(batch.table()).name();
    }

    private String describe(RowChange change) {
        return change.operation().name().toLowerCase(Locale.ROOT) + " "
                + RowNames.of(destination(change.table()), change);
    }

    private Destination destination(Table table) {
        return requireNonNull(destinations.get(table));
    }
}
