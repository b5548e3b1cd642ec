package millrace.mysql.binlog;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import millrace.api.data.Bytes;
import millrace.mysql.values.CodePage;
import millrace.mysql.values.Form;
import millrace.mysql.values.Logged;
import millrace.mysql.values.MysqlType;
import org.jspecify.annotations.Nullable;

/** A column as the log describes it, which reads its values into cells. */
final class LoggedColumn {
    private static final int FIRST_YEAR = 1900;

    /** Types whose values are read in the same way. */
    private static final List<Set<Integer>> WIDENING = List.of(
            Set.of(Logged.TINY, Logged.SHORT, Logged.INT24, Logged.LONG, Logged.LONGLONG),
            Set.of(Logged.VARCHAR, Logged.BLOB));

    final int type;
    final List<byte[]> labels = new ArrayList<>();

    /** The bytes of a value, or of its length if it has one. */
    private final int width;

    private final boolean counted;
    private final int digits;
    private final int scale;

    /** Null for a column that the server hides. */
    private @Nullable Form form;

    private boolean unsigned;
    private int paddedTo;
    private boolean inKey;
    private byte[] comma = {','};

    /** Takes the details that this type has. */
    LoggedColumn(int given, Cursor details) {
        int first = 0;
        int second = 0;
        switch (given) {
            case Logged.TINY, Logged.SHORT, Logged.INT24, Logged.LONG, Logged.LONGLONG, Logged.YEAR, Logged.DATE -> {}
            case Logged.VARCHAR, Logged.COMPRESSED_VARCHAR, Logged.STRING, Logged.BIT, Logged.DECIMAL -> {
                first = details.unsignedByte();
                second = details.unsignedByte();
            }
            default -> first = details.hasMore() ? details.unsignedByte() : 0;
        }
        // A CHAR of more than 255 bytes keeps two more bits of its length in its type, inverted.
        type = given == Logged.STRING ? first | 0x30 : given;
        digits = first;
        scale = type == Logged.DECIMAL ? second : first;
        counted = Set.of(
                        Logged.VARCHAR,
                        Logged.COMPRESSED_VARCHAR,
                        Logged.STRING,
                        Logged.BLOB,
                        Logged.COMPRESSED_BLOB,
                        Logged.JSON,
                        Logged.GEOMETRY)
                .contains(type);
        width = switch (type) {
            case Logged.TINY, Logged.YEAR -> 1;
            case Logged.SHORT -> 2;
            case Logged.INT24, Logged.DATE -> 3;
            case Logged.LONG -> 4;
            case Logged.LONGLONG -> 8;
            case Logged.BIT -> second + (first == 0 ? 0 : 1);
            case Logged.DECIMAL -> PackedDecimal.width(first, second);
            case Logged.TIME -> 3 + PackedTimes.fractionBytes(first);
            case Logged.TIMESTAMP -> 4 + PackedTimes.fractionBytes(first);
            case Logged.DATETIME -> 5 + PackedTimes.fractionBytes(first);
            case Logged.VARCHAR, Logged.COMPRESSED_VARCHAR -> second == 0 ? 1 : 2;
            case Logged.STRING -> first == Logged.STRING ? 1 : 2;
            case Logged.ENUM, Logged.SET -> second;
            default -> first;
        };
    }

    /** Makes it write no cell. */
    void hide() {
        form = null;
    }

    /** Makes it write the cells of a source column, which may have been widened since. Returns false if that is of another type. */
    boolean feeds(MysqlType column, boolean ofKey, boolean widened) {
        form = column.form();
        unsigned = column.column().isUnsigned();
        inKey = ofKey;
        comma = column.characters() instanceof CodePage.Standard standard ? ",".getBytes(standard.charset()) : comma;
        // The log leaves off the zero bytes at the end of a binary value of fixed width.
        if (type == Logged.STRING && form != Form.TEXT) {
            paddedTo = form == Form.BYTES
                    ? (int) column.column().bytes()
                    : column.column().typeName().equals("inet4") ? 4 : 16;
        }
        int plain = type == Logged.COMPRESSED_BLOB
                ? Logged.BLOB
                : type == Logged.COMPRESSED_VARCHAR ? Logged.VARCHAR : type;
        return plain == column.entry().logged()
                || (widened
                        && WIDENING.stream()
                                .anyMatch(family -> family.contains(plain)
                                        && family.contains(column.entry().logged())));
    }

    boolean isHidden() {
        return form == null;
    }

    boolean isInKey() {
        return inKey;
    }

    void skip(Cursor in) {
        in.skip(counted ? in.unsigned(width) : width);
    }

    void read(Cursor in, Bytes out) {
        int begun = out.beginCell();
        switch (type) {
            case Logged.TINY, Logged.SHORT, Logged.INT24, Logged.LONG, Logged.LONGLONG -> {
                int unused = Long.SIZE - width * Byte.SIZE;
                writeInteger(out, unsigned ? in.unsigned(width) : in.unsigned(width) << unused >> unused);
            }
            case Logged.BIT -> writeInteger(out, in.bigEndian(width));
            case Logged.YEAR -> {
                int year = in.unsignedByte();
                out.writeInt(year == 0 ? 0 : FIRST_YEAR + year);
            }
            case Logged.FLOAT -> out.writeInt((int) in.unsigned(Float.BYTES));
            case Logged.DOUBLE -> out.writeLong(in.unsigned(Double.BYTES));
            case Logged.DECIMAL -> PackedDecimal.write(in, digits, scale, out);
            case Logged.DATE -> PackedTimes.writeDate(in, out);
            case Logged.DATETIME -> PackedTimes.writeDatetime(in, scale, out);
            case Logged.TIMESTAMP -> PackedTimes.writeTimestamp(in, scale, out);
            case Logged.TIME -> PackedTimes.writeTime(in, scale, out);
            case Logged.ENUM -> {
                // 0 is the empty value, which stands for a label that was not valid.
                int number = (int) in.unsigned(width);
                out.write(number == 0 ? new byte[0] : labels.get(number - 1));
            }
            case Logged.SET -> writeSet(in.unsigned(width), out);
            default -> readCounted(in, out);
        }
        out.endCell(begun);
    }

    private void writeInteger(Bytes out, long value) {
        if (form == Form.INT) {
            out.writeInt((int) value);
        } else if (form == Form.BOOLEAN) {
            out.writeByte((int) value);
        } else {
            out.writeLong(value);
        }
    }

    private void writeSet(long members, Bytes out) {
        int begun = out.size();
        for (long left = members; left != 0; left &= left - 1) {
            if (out.size() > begun) {
                out.write(comma);
            }
            out.write(labels.get(Long.numberOfTrailingZeros(left)));
        }
    }

    private void readCounted(Cursor in, Bytes out) {
        long counts = in.unsigned(width);
        int start = in.skip(counts);
        int length = (int) counts;
        if (type == Logged.JSON) {
            JsonText.write(Arrays.copyOfRange(in.bytes, start, start + length), out);
        } else if ((type == Logged.COMPRESSED_BLOB || type == Logged.COMPRESSED_VARCHAR) && length > 0) {
            // A first byte of zero says that the value was too short to compress.
            out.write(
                    in.bytes[start] == 0
                            ? Arrays.copyOfRange(in.bytes, start + 1, start + length)
                            : Zlib.inflate(in.bytes, start, start + length));
        } else {
            out.write(in.bytes, start, length);
            for (int padded = length; padded < paddedTo; padded++) {
                out.writeByte(0);
            }
        }
    }
}
