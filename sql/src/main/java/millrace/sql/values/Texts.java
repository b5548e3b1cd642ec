package millrace.sql.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;
import millrace.api.data.Bytes;
import millrace.api.data.IsoText;
import org.jspecify.annotations.Nullable;

/** Exact conversions to texts, bytes and UUIDs. Each gives null for a value that it would change. */
public final class Texts {
    private static final Pattern UUID_TEXT = Pattern.compile("[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}");
    private static final int UUID_BYTES = 16;

    private Texts() {}

    /** Writes any value but a {@code byte[]} as text, in UTF-8. */
    public static void write(Bytes out, Object value) {
        if (value instanceof String text) {
            out.write(text.getBytes(UTF_8));
        } else if ((value instanceof Long || value instanceof Integer) && ((Number) value).longValue() >= 0) {
            out.writeDigits(((Number) value).longValue(), 1);
        } else if (value instanceof LocalDate date) {
            IsoText.write(out, date);
        } else if (value instanceof LocalDateTime time) {
            IsoText.write(out, time);
        } else if (value instanceof OffsetDateTime instant) {
            write(out, instant.toLocalDateTime());
            write(out, "+00:00");
        } else if (value instanceof Duration time) {
            IsoText.write(out, time);
        } else {
            write(out, value instanceof BigDecimal number ? number.toPlainString() : value.toString());
        }
    }

    static @Nullable String toText(Object value, long characters) {
        if (value instanceof byte[]) {
            return null;
        }
        String text = value instanceof String itself ? itself : print(value);
        return characters == 0 || text.length() <= characters || text.codePointCount(0, text.length()) <= characters
                ? text
                : null;
    }

    static byte @Nullable [] toBinary(Object value, long most) {
        byte[] bytes = null;
        if (value instanceof byte[] itself) {
            bytes = itself;
        } else if (value instanceof String text) {
            bytes = text.getBytes(UTF_8);
        } else if (value instanceof UUID uuid) {
            bytes = ByteBuffer.allocate(UUID_BYTES)
                    .putLong(uuid.getMostSignificantBits())
                    .putLong(uuid.getLeastSignificantBits())
                    .array();
        }
        return bytes != null && (most == 0 || bytes.length <= most) ? bytes : null;
    }

    static @Nullable UUID toUuid(Object value) {
        if (value instanceof byte[] bytes && bytes.length == UUID_BYTES) {
            return new UUID(Bytes.readLong(bytes, 0), Bytes.readLong(bytes, Long.BYTES));
        }
        if (value instanceof String text && UUID_TEXT.matcher(text).matches()) {
            return UUID.fromString(text);
        }
        return value instanceof UUID uuid ? uuid : null;
    }

    /** As PostgreSQL would print it, so that a copy's cells compare equal. */
    public static String printAsPostgres(Object value) {
        if (value instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        }
        if (value instanceof Boolean truth) {
            return truth ? "t" : "f";
        }
        if (value instanceof OffsetDateTime instant) {
            return printAsPostgres(instant.toLocalDateTime()) + "+00";
        }
        String text = value instanceof String itself ? itself : print(value);
        return (value instanceof LocalDateTime || value instanceof Duration) && text.contains(".")
                ? text.replaceFirst("0+$", "")
                : text;
    }

    /** The spaces that fill a {@code char(n)} are no part of its value. */
    public static String unpadded(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    /** The same as {@link #write}, as a string. */
    public static String print(Object value) {
        Bytes text = new Bytes(40);
        write(text, value);
        return new String(text.array(), 0, text.size(), UTF_8);
    }
}
