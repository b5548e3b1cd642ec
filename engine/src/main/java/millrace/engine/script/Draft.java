package millrace.engine.script;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import millrace.api.Change;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bytes;
import millrace.api.data.Micros;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Transaction;
import org.jspecify.annotations.Nullable;

/** A change while scripts have it. Only the cells that they ask for are decoded, and a row is copied only if they set one. */
public final class Draft implements Change {
    private final Layout layout;
    private final UnaryOperator<Row> completion;
    private final RowChange given;
    private Operation operation;
    private @Nullable Row before;
    private @Nullable Row after;
    private @Nullable Row completed;

    /** The columns whose old values a script has set. */
    private @Nullable BitSet oldSet;

    private boolean edited;
    private boolean mayKeepRow;
    private boolean sealed;
    private boolean aborted;

    /** {@code completion} fills in what the log left out of a new row, as far as the source still has it. */
    public Draft(Layout layout, RowChange change, UnaryOperator<Row> completion) {
        this.layout = layout;
        this.completion = completion;
        this.given = change;
        this.operation = change.operation();
        this.before = change.before();
        this.after = change.after();
    }

    public boolean isAborted() {
        return aborted;
    }

    /** The change as the scripts have left it. */
    public RowChange result() {
        if (!edited) {
            return given;
        }
        return new RowChange(
                given.table(),
                operation,
                before == null || after == null ? before : oldRowToFindBy(before, after),
                after,
                given.transaction());
    }

    /** Fills in what the log left out of a row whose key a script has set, since the source cannot be asked for it by that key. */
    public void completeIfRekeyed() {
        Row logged = given.after();
        if (edited
                && !aborted
                && after != null
                && logged != null
                && layout.table.lacksValue(after)
                && !layout.table.sameKey(after, logged)) {
            after = after.filledFrom(completed(logged));
        }
    }

    private Row completed(Row logged) {
        completed = completed == null ? completion.apply(logged) : completed;
        return completed;
    }

    /** From now on it can only be read, or aborted. */
    public Draft seal() {
        sealed = true;
        return this;
    }

    /** Whether the log left out a new value, which a script may have fetched. */
    boolean mayFetch() {
        Row logged = given.after();
        return logged != null && logged.hasAbsentCell();
    }

    void mayKeepRow() {
        mayKeepRow = true;
    }

    /**
     * The copy has what the script made of the old row, which only the script can say. A value that the source left as it was is
     * taken to have been rewritten alike.
     */
    private Row oldRowToFindBy(Row old, Row fresh) {
        Row found = old;
        Row logged = requireNonNullElse(given.after(), old);
        for (int column : layout.identity) {
            int[] only = {column};
            if (fresh.sameIn(only, logged) || (oldSet != null && oldSet.get(column)) || given.after() == null) {
                continue;
            }
            if (!old.sameIn(only, logged)) {
                throw ReplicationException.stop(new Problem(
                        null,
                        "a script set " + layout.columns.get(column) + " in " + this
                                + ", and the row is found by that column's old value",
                        "have it call setBefore too, and run again. Nothing is lost"));
            }
            int cell = fresh.cell(column);
            found = with(found, column, fresh.length(cell), fresh.bytes(), cell + Row.HEADER);
        }
        return found;
    }

    @Override
    public String table() {
        return layout.name;
    }

    @Override
    public List<String> columns() {
        return layout.columns;
    }

    @Override
    public millrace.api.Operation operation() {
        return switch (operation) {
            case INSERT -> millrace.api.Operation.INSERT;
            case UPDATE -> millrace.api.Operation.UPDATE;
            case DELETE -> millrace.api.Operation.DELETE;
        };
    }

    @Override
    public boolean isLoaded() {
        return given.transaction().equals(Transaction.NONE);
    }

    @Override
    public @Nullable Object before(String column) {
        int place = layout.placeOf(column);
        return valueIn(oldRowWith(place), place);
    }

    @Override
    public boolean hasBefore(String column) {
        int place = layout.placeOf(column);
        Row old = oldRowWith(place);
        return old != null && old.length(old.cell(place)) != Row.ABSENT;
    }

    /** An update with no old row has kept its key. */
    private @Nullable Row oldRowWith(int place) {
        return before == null
                        && operation == Operation.UPDATE
                        && layout.table.key().contains(place)
                ? given.after()
                : before;
    }

    @Override
    public @Nullable Object after(String column) {
        int place = layout.placeOf(column);
        Row logged = given.after();
        if (after == null || logged == null || after.length(after.cell(place)) != Row.ABSENT) {
            return valueIn(after, place);
        }
        return valueIn(completed(logged), place);
    }

    private @Nullable Object valueIn(@Nullable Row row, int place) {
        return row == null
                ? null
                : ScriptValues.shown(
                        layout.table.value(row, place), layout.table.columns().get(place));
    }

    @Override
    public void setAfter(String column, @Nullable Object value) {
        int place = editable(column);
        after = after == null ? null : with(after, place, value);
    }

    @Override
    public void setBefore(String column, @Nullable Object value) {
        int place = editable(column);
        if (operation != Operation.INSERT) {
            before = with(before != null ? before : given.newRow().only(layout.table.key()), place, value);
            oldSet = oldSet == null ? new BitSet() : oldSet;
            oldSet.set(place);
        }
    }

    @Override
    public void keepRow() {
        if (!mayKeepRow || sealed) {
            throw new IllegalStateException("keepRow is for the target's change in onAfterMapping");
        }
        if (operation == Operation.DELETE) {
            operation = Operation.UPDATE;
            after = requireNonNull(before).only(layout.identity);
            edited = true;
        }
    }

    @Override
    public void abort() {
        aborted = true;
    }

    @Override
    public Instant commitTime() {
        return isLoaded()
                ? Instant.now().truncatedTo(ChronoUnit.MICROS)
                : Micros.toInstant(given.transaction().commitEpochMicros());
    }

    @Override
    public long transactionId() {
        return given.transaction().id();
    }

    private int editable(String column) {
        if (sealed) {
            throw new IllegalStateException(
                    "this change can only be read by now. Set the target's in onAfterMapping or onBeforeExecute");
        }
        edited = true;
        return layout.placeOf(column);
    }

    private Row with(Row row, int column, @Nullable Object value) {
        byte[] cell = value == null
                ? new byte[0]
                : ScriptValues.cell(value, layout.table.columns().get(column));
        return with(row, column, value == null ? Row.NULL : cell.length, cell, 0);
    }

    private static Row with(Row row, int column, int length, byte[] value, int offset) {
        int cell = row.cell(column);
        int rest = row.next(cell);
        Bytes cells = new Bytes(row.size() - (rest - cell) + Row.HEADER + Math.max(length, 0));
        cells.write(row.bytes(), row.start(), cell - row.start());
        cells.writeInt(length);
        cells.write(value, offset, Math.max(length, 0));
        cells.write(row.bytes(), rest, row.end() - rest);
        return cells.asRow();
    }

    @Override
    public String toString() {
        return layout.describe(given);
    }
}
