package millrace.stage;

import static java.util.Objects.requireNonNullElseGet;

import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Cascade;
import millrace.api.data.Event;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Operation;
import millrace.api.data.Portable;
import millrace.api.data.Reference;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Sequence;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.Transaction;
import millrace.api.source.Interest;
import millrace.sql.Link;
import millrace.sql.history.Description;
import millrace.sql.history.Era;
import millrace.sql.history.Feed;
import millrace.sql.history.HistorySql;
import millrace.sql.history.PortableRows;
import org.jspecify.annotations.Nullable;

/** Reads one feed's rows, and makes changes of them. */
final class FeedReader {
    /** The lineage of a table that has the columns of an era which is over. */
    static final String OF_AN_ERA = "era";

    final Table table;
    final String group;

    /** That of the feed when it was found. */
    final Shape shape;

    final Era era;
    final HistorySql sql;
    private final Sequence since;
    private final boolean isCaptured;
    private final Link link;
    private final Table stored;
    private final TableKind.History kind;
    private final boolean remarks;
    /** A noncomplete CCD of an earlier Millrace may have fetched its values later, so a copy does better to keep its own. */
    private final boolean keepsStoredValues;

    /** The D row of an update whose I row comes next. */
    private @Nullable Row leaving;

    FeedReader(Link link, Table table, Interest interest, Feed feed, Shape shape, Era era, HistorySql sql) {
        Description description = era.description();
        this.group = feed.group();
        this.era = era;
        this.isCaptured = feed.capture() != null;
        this.link = link;
        this.table = table;
        this.shape = shape;
        this.sql = sql;
        this.since = ((Synchpoints) interest.since()).of(group);
        this.stored = sql.copy().destination().table();
        this.kind = Stored.kindOf(feed, description);
        this.remarks = description.remarks();
        this.keepsStoredValues = feed.complete() || interest.wholeNewRows();
    }

    /** Where its changes start for a subscriber that stands here. */
    Sequence after(Sequence position) {
        return position.max(since);
    }

    /** Whether this sequence is that of a load, whose rows are no changes. */
    boolean isOfLoad(Sequence commit) {
        return isCaptured && commit.low() != 0;
    }

    /** Whether its rows count only with their rows in the UOW table, which has their times. */
    boolean isCd() {
        return kind instanceof TableKind.Cd;
    }

    /** Hands over the rows that meet a condition, as they are stored. */
    void read(String condition, Consumer<Row> rows) throws SQLException {
        if (!PortableRows.read(link.connection, link.dialect, sql.copy(), condition, rows)) {
            throw ReplicationException.changed(table.name());
        }
    }

    Sequence sequenceIn(Row row, int column) {
        return Sequence.of(stored.value(row, column) instanceof byte[] bytes ? bytes : new byte[0]);
    }

    long timeIn(Row row) {
        if (!(stored.value(row, HistorySql.LOGMARKER) instanceof LocalDateTime time)) {
            throw malformed(row, "no time in ibmsnap_logmarker");
        }
        return Portable.epochMicros(time);
    }

    Row dataIn(Row row) {
        return image(row, kind.firstData());
    }

    private Row image(Row row, int first) {
        return new Row(
                row.bytes(), row.cell(first), row.cell(first + table.columns().size()));
    }

    /** Takes rows in order. Null for the first of two that make one change. */
    @Nullable
    Event change(Row row, Transaction transaction) {
        Row data = dataIn(row);
        Row moved = leaving;
        leaving = null;
        return switch (operationIn(row)) {
            case "I" ->
                moved == null
                        ? new RowChange(table, Operation.INSERT, null, data, transaction)
                        : new RowChange(table, Operation.UPDATE, moved, withoutUnsent(row, data, ""), transaction);
            case "U" ->
                new RowChange(table, Operation.UPDATE, oldRowIn(row), withoutUnsent(row, data, ""), transaction);
            case "D" -> {
                Row old = deletedRowIn(row, data);
                leaving = remark(row, 1) != null ? old : null;
                yield leaving != null ? null : new RowChange(table, Operation.DELETE, old, null, transaction);
            }
            case Ibmsnap.CASCADE -> {
                leaving = remark(row, 1) != null ? data : null;
                yield leaving != null
                        ? null
                        : cascade(
                                row,
                                moved == null
                                        ? new RowChange(table, Operation.DELETE, data, null, transaction)
                                        : new RowChange(table, Operation.UPDATE, moved, data, transaction));
            }
            default -> throw unknownOperation(row);
        };
    }

    String operationIn(Row row) {
        return String.valueOf(stored.value(row, HistorySql.OPERATION));
    }

    /** Another program may have written no more than the key, or have put the rest in the before-images. */
    private Row deletedRowIn(Row row, Row data) {
        if (!table.fullBeforeImages()) {
            return withoutNulls(data);
        }
        int others = table.columns().size() - table.key().size();
        return isCaptured || data.marked(Row.NULL).cardinality() < others
                ? withoutUnsent(row, data, Ibmsnap.BEFORE_IMAGE)
                : requireNonNullElseGet(oldRowIn(row), () -> withoutNulls(data));
    }

    /** A change may have been logged before the source sent old rows. */
    private @Nullable Row oldRowIn(Row row) {
        Row old = table.fullBeforeImages()
                ? image(row, kind.firstData() + table.columns().size())
                : null;
        return old == null
                        || old.marked(Row.NULL).cardinality() == table.columns().size()
                ? null
                : withoutUnsent(row, old, Ibmsnap.BEFORE_IMAGE);
    }

    /** The row says all that is done, so the table stands for its own parent. */
    private Cascade cascade(Row row, RowChange cause) {
        if (!isCd() || !(remark(row, 0) instanceof String listed)) {
            throw unknownOperation(row);
        }
        List<Integer> columns = IntStream.range(0, table.columns().size())
                .filter(column -> Ibmsnap.lists(
                        listed, era.storedName(table.columns().get(column).name())))
                .boxed()
                .toList();
        if (columns.size()
                != listed.chars().filter(character -> character == ',').count() - 1) {
            throw ReplicationException.stale(
                    table.name(), "a cascade in the stage goes by a column that has been dropped");
        }
        return new Cascade(
                new Reference(
                        table.name(),
                        columns,
                        table.name(),
                        columns,
                        Reference.Action.CASCADE,
                        Reference.Action.CASCADE),
                cause);
    }

    private ReplicationException unknownOperation(Row row) {
        return malformed(row, "an ibmsnap_operation other than I, U or D");
    }

    private @Nullable Object remark(Row row, int place) {
        return remarks ? stored.value(row, stored.columns().size() - Ibmsnap.REMARKS.size() + place) : null;
    }

    /** Unless old rows are promised, a NULL beside the key may be a value that the log left out. */
    private Row withoutNulls(Row old) {
        BitSet unknown = old.marked(Row.NULL);
        table.key().forEach(unknown::clear);
        return unknown.isEmpty() ? old : old.without(unknown::get);
    }

    /** {@code prefix} is that of the names under which the row lists this image's columns. */
    private Row withoutUnsent(Row row, Row data, String prefix) {
        if (!(remark(row, 0) instanceof String unsent)) {
            return data;
        }
        BitSet nulls = data.marked(Row.NULL);
        return data.without(column -> (nulls.get(column) || !keepsStoredValues)
                && Ibmsnap.lists(
                        unsent,
                        era.storedName(prefix + table.columns().get(column).name())));
    }

    private ReplicationException malformed(Row row, String fault) {
        return ReplicationException.stop(new Problem(
                table.name(),
                "the stage's row for " + table.describe(dataIn(row), table.key()) + " has " + fault,
                "correct that row, and run again. Nothing is lost"));
    }
}
