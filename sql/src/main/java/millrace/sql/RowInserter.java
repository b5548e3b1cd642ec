package millrace.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Transaction;
import millrace.api.target.Destination;
import millrace.api.target.Step;
import millrace.sql.values.UnfitValueException;

/** Inserts a snapshot's rows on one connection, and names or sets aside those that the target refuses. */
final class RowInserter {
    /** A refused row is looked for among this many at a time. */
    private static final int SEARCH_ROWS = 200;

    private final Link link;
    private final BatchWriter writer;
    private final UnfitNulls nulls;
    private final Quarantine quarantine;

    /** Whether rows have been removed to put others in their place. */
    private boolean replaces;

    private final Set<Table> keeping = new HashSet<>();

    RowInserter(Link link, BatchWriter writer, UnfitNulls nulls, Quarantine quarantine) {
        this.link = link;
        this.writer = writer;
        this.nulls = nulls;
        this.quarantine = quarantine;
    }

    /** Says that these tables get their rows anew, which ends their quarantine. */
    void startOver(List<Destination> destinations) throws SQLException {
        replaces = true;
        for (Destination destination : destinations) {
            quarantine.discard(link.connection, destination.table().name());
        }
    }

    void keepRows(Destination destination) {
        keeping.add(destination.table());
    }

    /** See {@link millrace.api.target.Loader#offer}. */
    Map<Integer, ReplicationException> offer(Destination destination, List<Row> rows) {
        List<RowChange> inserts = fitted(destination, rows);
        Map<Integer, ReplicationException> refusals = new HashMap<>();
        if (!insertsAtOnce(destination, inserts)) {
            new Sieve(link, writer)
                    .pass(
                            IntStream.range(0, inserts.size()).boxed().toList(),
                            places -> write(
                                    destination,
                                    places.stream().map(inserts::get).toList()),
                            refusals::put);
        }
        return refusals;
    }

    void insert(Destination destination, List<Row> rows) {
        List<RowChange> inserts = fitted(destination, rows);
        if (!destination.mapping().quarantines()) {
            insertOrExplain(destination, inserts);
        } else if (!insertsAtOnce(destination, inserts)) {
            new Sieve(link, writer)
                    .pass(
                            inserts,
                            some -> write(destination, some),
                            (insert, refusal) -> setAside(destination, Operation.INSERT, insert.newRow(), refusal));
        }
    }

    /** The rows as inserts, with NULL for the values that the mapping gives up. */
    List<RowChange> fitted(Destination destination, List<Row> rows) {
        List<RowChange> inserts = new ArrayList<>(rows.size());
        for (Row row : rows) {
            inserts.add(RowChange.loaded(destination.table(), row));
        }
        Map<Table, Long> unfit = new HashMap<>();
        List<RowChange> fitted = nulls.of(
                        new Step.Batch(destination.table(), Step.Action.INSERT, inserts, false), unfit)
                .changes();
        nulls.add(unfit);
        return fitted;
    }

    /** Fails at a value that does not fit, with nothing sent. */
    BatchWriter.Image prepare(Destination destination, List<RowChange> inserts) throws SQLException {
        return writer.prepare(List.of(new Step.Batch(destination.table(), Step.Action.INSERT, inserts, false)));
    }

    void write(Destination destination, List<RowChange> inserts) {
        try {
            writer.insertAll(
                    destination.table(),
                    keeping.contains(destination.table()) ? overwrite(destination, inserts) : inserts);
        } catch (SQLException e) {
            RowChange refused = e instanceof UnfitValueException value && value.change() != null
                    ? value.change()
                    : inserts.size() == 1 ? inserts.get(0) : null;
            throw link.dialect.translate(
                    e, "load " + (refused == null ? destination.name() : RowNames.of(destination, refused)));
        }
    }

    /** Writes each over the row that has its key, and returns those that found none. */
    private List<RowChange> overwrite(Destination destination, List<RowChange> inserts) throws SQLException {
        if (destination.key().isEmpty()) {
            return inserts;
        }
        List<RowChange> missing = new ArrayList<>();
        for (Step.Batch piece : Pieces.of(new Step.Batch(destination.table(), Step.Action.MOVE, inserts, false))) {
            int[] found = writer.write(piece);
            IntStream.range(0, found.length)
                    .filter(place -> found[place] == 0)
                    .forEach(place -> missing.add(piece.changes().get(place)));
        }
        return missing;
    }

    /** Names a refused row. The load is lost anyway, and starts over once it is mended. */
    void insertOrExplain(Destination destination, List<RowChange> inserts) {
        try {
            write(destination, inserts);
        } catch (ReplicationException e) {
            boolean named = e.getCause() instanceof UnfitValueException value && value.change() != null;
            if (e.kind() == ReplicationException.Kind.REJECTED && !named) {
                failAtRefused(destination, inserts);
            }
            throw e;
        }
    }

    private void failAtRefused(Destination destination, List<RowChange> inserts) {
        undo(destination);
        for (int first = 0; first < inserts.size(); first += SEARCH_ROWS) {
            List<RowChange> some = inserts.subList(first, Math.min(first + SEARCH_ROWS, inserts.size()));
            try {
                write(destination, some);
            } catch (ReplicationException e) {
                undo(destination);
                write(destination, inserts.subList(0, first));
                some.forEach(insert -> write(destination, List.of(insert)));
                throw e;
            }
        }
    }

    private void undo(Destination destination) {
        writer.reset();
        link.run("undo a refused load", () -> {
            link.connection.rollback();
            // The rows that were to be replaced are back, and would hide the culprit.
            if (replaces) {
                writer.deleteAll(List.of(destination.table()));
            }
        });
    }

    void setAside(Destination destination, Operation operation, Row row, ReplicationException refusal) {
        RowChange change = new RowChange(destination.table(), operation, null, row, Transaction.NONE);
        link.run("set a row aside", () -> quarantine.add(link.connection, destination, change, refusal));
    }

    /** Spares a target with no savepoints a statement for each row. */
    private boolean insertsAtOnce(Destination destination, List<RowChange> inserts) {
        if (link.dialect.hasSavepoints() || inserts.isEmpty() || keeping.contains(destination.table())) {
            return false;
        }
        BatchWriter.Image image;
        try {
            image = prepare(destination, inserts);
        } catch (SQLException e) {
            return false;
        }
        return link.get("load " + destination.name(), () -> {
            image.send();
            return writer.flush();
        });
    }
}
