package millrace.mysql.binlog;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Base64;
import java.util.Locale;
import java.util.stream.IntStream;
import millrace.api.data.Bytes;
import millrace.mysql.values.Logged;

/**
 * Prints MySQL's binary JSON as the server does, so that a load and the log give the same text. The library's reader is not used,
 * since it gives wrong values for unsigned numbers of 32 bits and for negative times.
 */
final class JsonText {
    private static final int OBJECT = 0;
    private static final int LARGE_OBJECT = 1;
    private static final int ARRAY = 2;
    private static final int LARGE_ARRAY = 3;
    private static final int LITERAL = 4;
    private static final int INT16 = 5;
    private static final int UINT16 = 6;
    private static final int INT32 = 7;
    private static final int UINT32 = 8;
    private static final int INT64 = 9;
    private static final int UINT64 = 10;
    private static final int DOUBLE = 11;
    private static final int STRING = 12;
    private static final int OF_A_COLUMN_TYPE = 15;

    /** Inside JSON, times have the numbers that the log had for them before MySQL 5.6. */
    private static final int TIMESTAMP = 7;

    private static final int TIME = 11;
    private static final int DATETIME = 12;

    private static final String[] LITERALS = {"null", "true", "false"};

    /** The server's own limit. */
    private static final int DEEPEST = 100;

    /** The server writes a double with an exponent if it has more digits than this before or after its point. */
    private static final int PLAIN_DIGITS = 15;

    private final byte[] binary;
    private final Bytes out;

    /** No two values share their bytes, so this bounds the work on a document whose offsets are damaged. */
    private long bytesLeft;

    private JsonText(byte[] binary, Bytes out) {
        this.binary = binary;
        this.out = out;
        this.bytesLeft = binary.length;
    }

    static void write(byte[] binary, Bytes out) {
        JsonText text = new JsonText(binary, out);
        if (binary.length == 0) {
            text.print("null");
        } else {
            text.value(binary[0], new Cursor(binary, 1), 0);
        }
    }

    private void value(int type, Cursor in, int depth) {
        switch (type) {
            case OBJECT, LARGE_OBJECT, ARRAY, LARGE_ARRAY -> members(type, in, depth + 1);
            case LITERAL -> print(LITERALS[in.unsignedByte()]);
            case INT16 -> print(Short.toString((short) in.unsigned(Short.BYTES)));
            case UINT16 -> print(Long.toString(in.unsigned(Short.BYTES)));
            case INT32 -> print(Integer.toString((int) in.unsigned(Integer.BYTES)));
            case UINT32 -> print(Long.toString(in.unsigned(Integer.BYTES)));
            case INT64 -> print(Long.toString(in.unsigned(Long.BYTES)));
            case UINT64 -> print(Long.toUnsignedString(in.unsigned(Long.BYTES)));
            case DOUBLE -> print(shortest(Double.longBitsToDouble(in.unsigned(Long.BYTES))));
            case STRING -> quote(take(in, length(in)));
            case OF_A_COLUMN_TYPE -> ofColumnType(in.unsignedByte(), take(in, length(in)));
            default -> throw new IllegalArgumentException("no type of JSON");
        }
    }

    /** A count and a size come first, then an entry for each key, then one for each value. Offsets start at the count. */
    private void members(int type, Cursor in, int depth) {
        boolean named = type == OBJECT || type == LARGE_OBJECT;
        int width = type == OBJECT || type == ARRAY ? Short.BYTES : Integer.BYTES;
        int start = in.at();
        long count = in.unsigned(width);
        in.skip(width);
        Cursor keys = new Cursor(take(in, named ? count * (width + Short.BYTES) : 0), 0);
        Cursor values = new Cursor(take(in, count * (1 + width)), 0);
        if (depth > DEEPEST) {
            throw new IllegalArgumentException("JSON that is too deep");
        }
        print(named ? "{" : "[");
        for (long member = 0; member < count; member++) {
            print(member == 0 ? "" : ", ");
            if (named) {
                quote(take(at(start, keys.unsigned(width)), keys.unsigned(Short.BYTES)));
                print(": ");
            }
            int inner = values.unsignedByte();
            Cursor entry = new Cursor(values.bytes, values.skip(width));
            boolean inEntry = inner >= LITERAL && inner <= (width == Short.BYTES ? UINT16 : UINT32);
            value(inner, inEntry ? entry : at(start, entry.unsigned(width)), depth);
        }
        print(named ? "}" : "]");
    }

    private void ofColumnType(int type, byte[] value) {
        Cursor in = new Cursor(value, 0);
        switch (type) {
            case Logged.DECIMAL -> PackedDecimal.write(in, in.unsignedByte(), in.unsignedByte(), out);
            case Logged.DATE, TIME, DATETIME, TIMESTAMP -> print('"' + time(type, in.unsigned(Long.BYTES)) + '"');
            default ->
                quote(("base64:type" + type + ":"
                                + Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(value))
                        .getBytes(US_ASCII));
        }
    }

    /** Its fields and its microseconds are one number, which is negated as a whole. */
    private static String time(int type, long signed) {
        long fields = Math.abs(signed) >> 24;
        long months = fields >> 22;
        String date = String.format(Locale.ROOT, "%04d-%02d-%02d", months / 13, months % 13, fields >> 17 & 31);
        String clock = String.format(
                Locale.ROOT,
                "%02d:%02d:%02d.%06d",
                fields >> 12 & (type == TIME ? 1023 : 31),
                fields >> 6 & 63,
                fields & 63,
                Math.abs(signed) & 0xFFFFFF);
        return type == Logged.DATE ? date : type == TIME ? (signed < 0 ? "-" : "") + clock : date + " " + clock;
    }

    private static String shortest(double value) {
        BigDecimal shortest = IntStream.rangeClosed(1, 17)
                .mapToObj(digits -> new BigDecimal(value).round(new MathContext(digits, RoundingMode.HALF_EVEN)))
                .filter(rounded -> rounded.doubleValue() == value)
                .findFirst()
                .orElseThrow()
                .stripTrailingZeros();
        int point = shortest.precision() - shortest.scale();
        if (point <= -PLAIN_DIGITS || (point > PLAIN_DIGITS && shortest.scale() <= 0)) {
            return shortest.movePointLeft(point - 1).stripTrailingZeros().toPlainString() + "e" + (point - 1);
        }
        return (Double.compare(value, -0.0) == 0 ? "-" : "")
                + shortest.setScale(Math.max(1, shortest.scale())).toPlainString();
    }

    private void quote(byte[] text) {
        out.writeByte('"');
        for (byte next : text) {
            if (next == '"' || next == '\\' || (next >= 0 && next < ' ')) {
                int escape = "\"\\\b\f\n\r\t".indexOf(next);
                print(escape >= 0 ? "\\" + "\"\\bfnrt".charAt(escape) : String.format("\\u%04x", next));
            } else {
                out.writeByte(next);
            }
        }
        out.writeByte('"');
    }

    private void print(String ascii) {
        out.write(ascii.getBytes(US_ASCII));
    }

    /** Seven bits in each byte, of which all but the last have the eighth set. */
    private static long length(Cursor in) {
        long length = 0;
        for (int shift = 0, next = 0x80; next >= 0x80; shift += 7) {
            next = in.unsignedByte();
            length |= (next & 0x7FL) << shift;
        }
        return length;
    }

    private Cursor at(int start, long offset) {
        Cursor cursor = new Cursor(binary, start);
        cursor.skip(offset);
        return cursor;
    }

    private byte[] take(Cursor in, long length) {
        bytesLeft -= length;
        if (bytesLeft < 0) {
            throw new IllegalArgumentException("JSON whose values overlap");
        }
        return in.take(length);
    }
}
