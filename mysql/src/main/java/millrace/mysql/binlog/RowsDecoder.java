package millrace.mysql.binlog;

import java.util.function.Consumer;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bytes;
import millrace.api.data.Cascade;
import millrace.api.data.Event;
import millrace.api.data.Operation;
import millrace.api.data.Reference;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Slabs;
import millrace.api.data.Table;
import org.jspecify.annotations.Nullable;

/** Turns an event's rows into changes, and adds the cascades that they caused. */
final class RowsDecoder {
    private static final int USUAL_ROW_BYTES = 1 << 20;

    private final PartialRows partial;
    private final Slabs slabs = new Slabs();
    private Bytes cells = new Bytes(1024);
    private @Nullable Annotation annotation;

    RowsDecoder(Unlogged unlogged) {
        this.partial = new PartialRows(unlogged);
    }

    /** Takes the text of the statement whose rows come next. */
    void annotate(byte[] event, Groups.Group group) {
        annotation = new Annotation(event, group);
    }

    void decode(byte[] event, TableMap map, Groups.Group group, Consumer<Event> events) {
        map.check(group.end());
        RowsHeader header = new RowsHeader(event);
        Operation operation = header.operation;
        boolean cascades = header.checksForeignKeys && !map.followed.children.isEmpty();
        if (header.width != map.columns.size()) {
            throw Events.unreadable("a row of " + map.followed.table + " with the wrong number of columns");
        }
        Cursor rows = header.rows();
        // An insert of nothing but defaults may be logged as a row of no bytes.
        do {
            int start = rows.at();
            Row before =
                    operation == Operation.INSERT ? null : image(rows, map, header.first, !map.followed.needsOldRows);
            Row after = operation == Operation.DELETE ? null : image(rows, map, header.second, false);
            if (after != null && after.hasAbsentCell()) {
                after = complete(map, before, after, group);
            }
            if (rows.at() == start && rows.hasMore()) {
                throw Events.unreadable("a row of " + map.followed.table + " with no columns");
            }
            emit(
                    new RowChange(map.followed.table, operation, before, after, group.transaction()),
                    map.followed,
                    cascades,
                    group.end(),
                    events);
        } while (rows.hasMore());
    }

    private Row complete(TableMap map, @Nullable Row before, Row after, Groups.Group group) {
        Table table = map.followed.table;
        if (before == null && map.isFormer()) {
            throw ReplicationException.stale(
                    table.name(), "an insert was logged without its defaults, which may have changed since");
        }
        return before != null && annotation != null && annotation.replacesRowsOf(table, group)
                ? partial.completeReplaced(map.followed, before, after)
                : partial.complete(map.followed, before, after);
    }

    private Row image(Cursor in, TableMap map, RowsHeader.Present present, boolean keyOnly) {
        int nulls = in.skip(Cursor.bitmapBytes(present.count));
        for (int place = 0, sent = 0; place < map.columns.size(); place++) {
            LoggedColumn column = map.columns.get(place);
            boolean isNull = present.columns[place] && Cursor.isSet(in.bytes, nulls, sent++);
            boolean hasValue = present.columns[place] && !isNull;
            boolean wanted = !column.isHidden() && (!keyOnly || column.isInKey());
            if (hasValue && wanted) {
                column.read(in, cells);
                continue;
            }
            if (hasValue) {
                column.skip(in);
            }
            if (!column.isHidden()) {
                cells.writeInt(isNull && wanted ? Row.NULL : Row.ABSENT);
            }
        }
        Row row = slabs.take(cells);
        if (map.isFormer()) {
            map.arrange(row, keyOnly, cells);
            row = slabs.take(cells);
        }
        if (row.size() > USUAL_ROW_BYTES) {
            cells = new Bytes(1024);
        }
        return row;
    }

    /** Children are deleted before their parent and follow it to a new key, which suits a target that enforces the key. */
    private static void emit(
            RowChange change, Followed followed, boolean cascades, BinlogPosition end, Consumer<Event> events) {
        boolean childrenFirst = change.operation() == Operation.DELETE && !followed.inCircle;
        if (cascades && childrenFirst) {
            cascade(change, followed, end, events);
        }
        if (!followed.holds(end)) {
            events.accept(change);
        }
        if (cascades && !childrenFirst && change.operation() != Operation.INSERT) {
            cascade(change, followed, end, events);
        }
    }

    private static void cascade(RowChange cause, Followed parent, BinlogPosition end, Consumer<Event> events) {
        for (Followed.Child child : parent.children) {
            Reference reference = child.reference();
            if (reference.on(cause.operation()) == Reference.Action.NONE) {
                continue;
            }
            int[] columns = reference.parentColumns().stream()
                    .mapToInt(Integer::intValue)
                    .sorted()
                    .toArray();
            Row after = cause.after();
            if (after != null && cause.identity().sameIn(columns, after)) {
                continue;
            }
            if (child.table().holds(end)) {
                checkDescendants(child.table(), end);
            } else {
                requireOldValues(cause.identity(), columns, reference);
                events.accept(new Cascade(reference, cause));
            }
        }
    }

    private static void requireOldValues(Row before, int[] columns, Reference reference) {
        for (int column : columns) {
            if (before.length(before.cell(column)) == Row.ABSENT) {
                throw ReplicationException.stop(new Problem(
                        reference.child(),
                        "a change to " + reference.parent() + " was logged without the old values that cascade into it",
                        "set binlog_row_image = FULL for every session at the source. Then " + Problem.RELOAD));
            }
        }
    }

    /** A table that was loaded after the cascade no longer has the rows that lead to its own children. */
    private static void checkDescendants(Followed loaded, BinlogPosition end) {
        Followed waiting = loaded.waitingFor(end);
        if (waiting != null) {
            throw ReplicationException.stale(
                    waiting.table.name(),
                    "a cascade reaches it through " + loaded.table
                            + ", which has been loaded again since, so its rows cannot be worked out");
        }
    }
}
