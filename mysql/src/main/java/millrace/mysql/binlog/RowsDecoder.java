package millrace.mysql.binlog;

import static java.util.Objects.requireNonNull;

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
import org.jspecify.annotations.Nullable;

/** Turns an event's rows into changes, and adds the cascades that they caused. */
final class RowsDecoder {
    private static final int NO_FOREIGN_KEY_CHECKS = 2;
    private static final int USUAL_ROW_BYTES = 1 << 20;

    private final PartialRows partial;
    private final Slabs slabs = new Slabs();
    private Bytes cells = new Bytes(1024);

    RowsDecoder(Unlogged unlogged) {
        this.partial = new PartialRows(unlogged);
    }

    void decode(byte[] event, TableMap map, Groups.Group group, Consumer<Event> events) {
        map.check(group.end());
        int type = Events.type(event);
        Operation operation = requireNonNull(Events.operation(type));
        Cursor body = Events.body(event);
        body.skip(6); // the table's number
        boolean cascades = (body.unsigned(2) & NO_FOREIGN_KEY_CHECKS) == 0 && !map.followed.children.isEmpty();
        if (Events.hasExtraData(type)) {
            body.skip(body.unsigned(2) - 2);
        }
        if (body.packed() != map.columns.size()) {
            throw Events.unreadable("a row of " + map.followed.table + " with the wrong number of columns");
        }
        Present first = new Present(body, map.columns.size());
        Present second = operation == Operation.UPDATE ? new Present(body, map.columns.size()) : first;
        Cursor rows = Events.isCompressed(type) ? new Cursor(Zlib.inflate(event, body.at(), event.length), 0) : body;
        // An insert of nothing but defaults may be logged as a row of no bytes.
        do {
            int start = rows.at();
            Row before = operation == Operation.INSERT ? null : image(rows, map, first, !map.followed.needsOldRows);
            Row after = operation == Operation.DELETE ? null : complete(map, before, image(rows, map, second, false));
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

    private Row complete(TableMap map, @Nullable Row before, Row after) {
        if (before == null && map.isFormer() && after.hasAbsentCell()) {
            throw ReplicationException.stale(
                    map.followed.table.name(),
                    "an insert was logged without its defaults, which may have changed since");
        }
        return partial.complete(map.followed, before, after);
    }

    /** The columns that each of an event's images has. */
    private static final class Present {
        final boolean[] columns;
        int count;

        Present(Cursor body, int all) {
            int bitmap = body.skip(Cursor.bitmapBytes(all));
            columns = new boolean[all];
            for (int place = 0; place < all; place++) {
                columns[place] = Cursor.isSet(body.bytes, bitmap, place);
                count += columns[place] ? 1 : 0;
            }
        }
    }

    private Row image(Cursor in, TableMap map, Present present, boolean keyOnly) {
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
