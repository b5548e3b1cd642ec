package millrace.postgres.capture;

import millrace.api.data.Bytes;
import millrace.api.data.Row;
import millrace.api.data.Slabs;

/**
 * Copies a logged tuple into a {@link Row}, in the table's order of columns and without reading a value.
 */
final class TupleDecoder {
    private final Slabs slabs = new Slabs();
    private int[] offsets = new int[0];
    private int[] lengths = new int[0];
    private int end;
    private boolean whole;

    /** With {@code keyOnly}, the columns outside the replica identity are absent, though the log spells them as NULL. */
    Row read(byte[] message, int start, RelationMap relation, boolean keyOnly) {
        int[] sources = relation.sources();
        int size = scan(message, start, relation, keyOnly) + sources.length * Row.HEADER;
        boolean filled = !keyOnly && !relation.fills().isEmpty();
        Row row = slabs.allot(size);
        byte[] into = row.bytes();
        int at = row.start();
        boolean lacks = false;
        for (int source : sources) {
            int length = source < 0 ? Row.ABSENT : lengths[source];
            lacks |= length == Row.ABSENT;
            Bytes.putInt(into, at, length);
            at += Row.HEADER;
            if (length > 0) {
                System.arraycopy(message, offsets[source], into, at, length);
                at += length;
            }
        }
        whole = !lacks && !filled;
        return filled ? withFills(row, relation) : row;
    }

    private Row withFills(Row row, RelationMap relation) {
        Bytes cells = new Bytes(row.size());
        for (int index = 0, cell = row.start(); cell < row.end(); index++, cell = row.next(cell)) {
            Row fill = relation.fills().get(index);
            cells.writeCell(fill == null ? row : fill, fill == null ? cell : fill.start());
        }
        return slabs.take(cells);
    }

    /** The offset after the tuple that was read last. */
    int end() {
        return end;
    }

    /** Whether the row that was read last is sure to have no absent cell. */
    boolean isWhole() {
        return whole;
    }

    /** Notes where each value lies, and returns their total length. */
    private int scan(byte[] message, int start, RelationMap relation, boolean keyOnly) {
        byte[] forms = relation.forms();
        if (Bytes.readUnsignedShort(message, start) != forms.length) {
            throw PgoutputDecoder.unreadable("a row of " + relation.table() + " with the wrong number of columns");
        }
        if (offsets.length < forms.length) {
            offsets = new int[forms.length];
            lengths = new int[forms.length];
        }
        int at = start + Short.BYTES;
        int total = 0;
        for (int column = 0; column < forms.length; column++) {
            byte form = message[at++];
            if ((form == forms[column] && form != RelationMap.ANY_FORM)
                    || (forms[column] == RelationMap.ANY_FORM && (form == 't' || form == 'b'))) {
                int length = Bytes.readInt(message, at);
                at += Integer.BYTES;
                if (length < 0 || length > message.length - at) {
                    throw PgoutputDecoder.unreadable("a value in " + relation.table() + " that is cut short");
                }
                offsets[column] = at;
                lengths[column] = length;
                at += length;
                total += form == forms[column] ? length : 0;
            } else if (form == 'n') {
                lengths[column] = keyOnly ? Row.ABSENT : Row.NULL;
            } else if (form == 'u') {
                lengths[column] = Row.ABSENT;
            } else {
                throw PgoutputDecoder.unreadable("a value in " + relation.table() + " of the form " + (char) form);
            }
        }
        end = at;
        return total;
    }
}
