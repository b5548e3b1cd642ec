package millrace.sql.history;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Operation;
import millrace.api.data.Portable;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Sequence;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.Transaction;
import millrace.api.data.Truncation;
import millrace.api.target.Step;
import millrace.sql.Dialect;
import millrace.sql.Sql;
import millrace.sql.Update;

/** What one applier does for its CDs and CCDs beyond writing their rows. */
public final class Histories {
    private final Connection connection;
    private final Dialect dialect;

    /** For each table that serves subscribers, its feed. */
    private final Map<Table, String> feeds;

    /** The clock of each one's last change in the open transaction. */
    private final Map<Table, Long> reached = new HashMap<>();

    private final Map<Table, Sequence> starts = new HashMap<>();

    public Histories(Connection connection, Dialect dialect, Map<Table, String> feeds) {
        this.connection = connection;
        this.dialect = dialect;
        this.feeds = feeds;
    }

    /** Readies a table whose rows stay for another load. A complete history has its live rows deleted, for the load to insert. */
    public static void startOver(Connection connection, Dialect dialect, Table table, boolean listed)
            throws SQLException {
        if (table.kind() instanceof TableKind.Ccd kind && kind.complete()) {
            HistorySql history = HistorySql.of(dialect, table);
            Sequence newest = history.newest(connection);
            Sequence next = new Sequence(newest.high(), newest.low() + 1);
            if (newest.isAfter(Sequence.ZERO)) {
                history.endAll(
                        connection,
                        next,
                        next,
                        LocalDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.MICROS),
                        listed);
            }
        }
    }

    /** A subscriber must never read a commit that a crash could undo. */
    public boolean areRead() {
        return !feeds.isEmpty();
    }

    /**
     * A truncation deletes each row that a CCD knows of, and is listed for the subscribers that have others. D rows that are appended
     * wait for {@link #complete}, since they repeat values which that fills in.
     */
    public void truncate(Table table, Truncation truncation) throws SQLException {
        Transaction transaction = truncation.transaction();
        Sequence commit = new Sequence(transaction.id(), 0);
        if (table.kind().isCondensed()) {
            deleteAll(table, truncation);
        }
        if (feeds.containsKey(table)) {
            new StageTables(dialect)
                    .listTruncation(
                            connection,
                            feeds.get(table),
                            commit,
                            new Sequence(commit.high(), truncation.intent() + 1),
                            transaction.commitEpochMicros());
        }
    }

    private void deleteAll(Table table, Truncation truncation) throws SQLException {
        Transaction transaction = truncation.transaction();
        HistorySql.of(dialect, table)
                .endAll(
                        connection,
                        new Sequence(transaction.id(), 0),
                        new Sequence(transaction.id(), truncation.intent()),
                        Portable.time(transaction.commitEpochMicros()),
                        feeds.containsKey(table));
    }

    private static boolean appendsToCcd(Table table) {
        return table.kind() instanceof TableKind.Ccd kind && !kind.condensed();
    }

    /** Takes steps that have been applied. {@code ready} comes before any statement of its own. */
    public void complete(List<Step> steps, Sql.Action ready) throws SQLException {
        for (Step step : steps) {
            if (step instanceof Step.Batch batch && appendsToCcd(batch.table())) {
                for (RowChange change : batch.changes()) {
                    fillUnsent(change, ready);
                }
            } else if (step instanceof Step.Truncate truncate) {
                for (Truncation.Emptied emptied : truncate.truncation().tables()) {
                    if (appendsToCcd(emptied.table())) {
                        ready.run();
                        deleteAll(emptied.table(), truncate.truncation());
                    }
                }
            }
        }
        note(steps);
    }

    /** The I row of a change of key takes the values that the key of its D row had. */
    private void fillUnsent(RowChange change, Sql.Action ready) throws SQLException {
        Table table = change.table();
        Row row = change.newRow();
        if (!(table.value(row, table.columns().size() - Ibmsnap.REMARKS.size()) instanceof String unsent)) {
            return;
        }
        HistorySql history = HistorySql.of(dialect, table);
        int first = ((TableKind.History) table.kind()).firstData();
        // The before-images that it lists stay NULL.
        List<Integer> columns = IntStream.range(
                        first, first + table.base().columns().size())
                .filter(column ->
                        Ibmsnap.lists(unsent, table.columns().get(column).name()))
                .boxed()
                .toList();
        // Where no register says when a noncomplete one went without changes, none of its rows can be trusted.
        if (!columns.isEmpty() && !history.key().isEmpty() && (table.kind().loadsRows() || feeds.containsKey(table))) {
            Sequence intent = Sequence.of((byte[]) requireNonNull(table.value(row, HistorySql.INTENT)));
            ready.run();
            history.fill(
                    connection,
                    columns,
                    startOf(table),
                    intent,
                    change.operation() == Operation.INSERT ? intent.previous() : intent);
        }
    }

    /** Its rows after this have missed no change. A reload sees to that for all of a complete one's. */
    private Sequence startOf(Table table) throws SQLException {
        if (!table.kind().loadsRows() && !starts.containsKey(table)) {
            starts.put(table, new StageTables(dialect).loadedAt(connection, requireNonNull(feeds.get(table))));
        }
        return starts.getOrDefault(table, Sequence.ZERO);
    }

    private void note(List<Step> steps) {
        for (Step step : areRead() ? steps : List.<Step>of()) {
            if (step instanceof Step.Batch batch && feeds.containsKey(batch.table())) {
                reached.merge(
                        batch.table(),
                        batch.changes().stream()
                                .mapToLong(change -> change.transaction().id())
                                .max()
                                .orElse(0),
                        Math::max);
            } else if (step instanceof Step.Truncate truncate) {
                truncate.truncation().tables().stream()
                        .map(Truncation.Emptied::table)
                        .filter(feeds::containsKey)
                        .forEach(table -> reached.merge(
                                table, truncate.truncation().transaction().id(), Math::max));
            }
        }
    }

    /** What moves the synchpoints past all that has been noted. */
    public List<Update> synchpoints() {
        if (reached.isEmpty()) {
            return List.of();
        }
        List<List<Object>> runs = new ArrayList<>();
        reached.forEach(
                (table, clock) -> runs.add(List.of(new Sequence(clock, 0).bytes(), requireNonNull(feeds.get(table)))));
        reached.clear();
        return List.of(new Update(
                "UPDATE " + new StageTables(dialect).register + " SET synchpoint = ? WHERE feed_id = ?", runs));
    }
}
