package millrace.mysql.binlog;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import millrace.api.data.Operation;

/** What an event of rows has before them. */
final class RowsHeader {
    private static final int NO_FOREIGN_KEY_CHECKS = 2;
    private static final int MOST_COLUMNS = 1 << 16;

    final Operation operation;
    final boolean checksForeignKeys;
    final int width;

    /** The columns of a row's only image, or of an update's old one. */
    final Present first;

    final Present second;

    private final byte[] event;
    private final int end;

    /** The columns that each of an event's images has. */
    static final class Present {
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

    RowsHeader(byte[] event) {
        int type = Events.type(event);
        Cursor body = Events.body(event);
        body.skip(6); // the table's number
        this.event = event;
        this.operation = requireNonNull(Events.operation(type));
        this.checksForeignKeys = (body.unsigned(2) & NO_FOREIGN_KEY_CHECKS) == 0;
        if (Events.hasExtraData(type)) {
            body.skip(body.unsigned(2) - 2);
        }
        this.width = (int) Objects.checkIndex(body.packed(), MOST_COLUMNS);
        this.first = new Present(body, width);
        this.second = operation == Operation.UPDATE ? new Present(body, width) : first;
        this.end = body.at();
    }

    /** Whether its new rows lack a column. */
    boolean isPartial() {
        return second.count < width;
    }

    Cursor rows() {
        return Events.isCompressed(Events.type(event))
                ? new Cursor(Zlib.inflate(event, end, event.length), 0)
                : new Cursor(event, end);
    }
}
