package millrace.api.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The type of a column whose cells are in no engine's encoding. Each is a letter for its Java class, and then the value.
 *
 * @param standardDeclaration see {@link ColumnType#standardDeclaration()}
 */
public record Portable(ValueType portable, String standardDeclaration) implements ColumnType {
    /** A text from a source that does not say whether it is a {@code char(n)} with its padding. */
    public static final Portable MAYBE_PADDED = new Portable(ValueType.TEXT, "kafka:string");

    private static final long MICROS = 1_000_000;

    public Portable(ValueType portable) {
        this(portable, "");
    }

    @Override
    public String declaration() {
        return portable.kind().name().toLowerCase(Locale.ROOT) + "(" + portable.size() + "," + portable.scale() + ")"
                + (standardDeclaration.isEmpty() ? "" : " as " + standardDeclaration);
    }

    @Override
    public String collation() {
        return "";
    }

    @Override
    public boolean hasOneSpelling() {
        return switch (portable.kind()) {
            case DECIMAL -> portable.size() > 0;
            case FLOAT, DOUBLE, JSON -> false;
            case TEXT -> portable.size() > 0 || standardDeclaration.isEmpty() || equals(MAYBE_PADDED);
            case BOOLEAN, INTEGER, BINARY, DATE, TIME, DURATION, TIMESTAMP, INSTANT, UUID -> true;
        };
    }

    /** A time in UTC, from microseconds since 1970. */
    public static LocalDateTime time(long epochMicros) {
        return LocalDateTime.ofEpochSecond(
                Math.floorDiv(epochMicros, MICROS), (int) Math.floorMod(epochMicros, MICROS) * 1000, ZoneOffset.UTC);
    }

    public static long epochMicros(LocalDateTime time) {
        return time.toEpochSecond(ZoneOffset.UTC) * MICROS + time.getLong(ChronoField.MICRO_OF_SECOND);
    }

    /** Writes the whole cell for NULL, a {@link Sequence}, or a value of any class that {@link ValueType.Kind} names. */
    public static void write(Bytes out, @Nullable Object value) {
        if (value == null) {
            out.writeInt(Row.NULL);
            return;
        }
        int begun = out.beginCell();
        if (value instanceof String text) {
            writeBytes(out, 'S', text.getBytes(UTF_8));
        } else if (value instanceof Long || value instanceof Integer || value instanceof Short) {
            writeLong(out, 'L', ((Number) value).longValue());
        } else if (value instanceof Sequence sequence) {
            writeLong(out, 'X', sequence.high());
            out.writeLong(sequence.low());
        } else if (value instanceof byte[] bytes) {
            writeBytes(out, 'X', bytes);
        } else {
            writeOther(out, value);
        }
        out.endCell(begun);
    }

    private static void writeOther(Bytes out, Object value) {
        if (value instanceof LocalDateTime time) {
            writeTime(out, 't', time.toInstant(ZoneOffset.UTC));
        } else if (value instanceof OffsetDateTime time) {
            writeTime(out, 'z', time.toInstant());
        } else if (value instanceof BigDecimal number) {
            writeLong(out, 'N', number.scale());
            out.write(number.unscaledValue().toByteArray());
        } else if (value instanceof Boolean truth) {
            writeLong(out, 'B', truth ? 1 : 0);
        } else if (value instanceof Double number) {
            writeLong(out, 'D', Double.doubleToLongBits(number));
        } else if (value instanceof Float number) {
            writeLong(out, 'F', Float.floatToIntBits(number));
        } else if (value instanceof LocalDate date) {
            writeLong(out, 'd', date.toEpochDay());
        } else if (value instanceof Duration time) {
            writeLong(out, 'u', time.toNanos());
        } else if (value instanceof UUID uuid) {
            writeLong(out, 'U', uuid.getMostSignificantBits());
            out.writeLong(uuid.getLeastSignificantBits());
        } else {
            writeBytes(out, '?', ((Irregular) value).text().getBytes(UTF_8));
        }
    }

    private static void writeBytes(Bytes out, char letter, byte[] bytes) {
        out.writeByte(letter);
        out.write(bytes);
    }

    private static void writeLong(Bytes out, char letter, long number) {
        out.writeByte(letter);
        out.writeLong(number);
    }

    private static void writeTime(Bytes out, char letter, Instant time) {
        writeLong(out, letter, time.getEpochSecond());
        out.writeInt(time.getNano());
    }

    @Override
    public byte[] spell(Object value) {
        Bytes cell = new Bytes(32);
        write(cell, value);
        return Arrays.copyOfRange(cell.array(), Row.HEADER, cell.size());
    }

    @Override
    public Object read(byte[] bytes, int offset, int length) {
        int at = offset + 1;
        int rest = at + Long.BYTES;
        return switch (bytes[offset]) {
            case 'S' -> new String(bytes, at, length - 1, UTF_8);
            case 'L' -> Bytes.readLong(bytes, at);
            case 'X' -> Arrays.copyOfRange(bytes, at, offset + length);
            case 't' -> readTime(bytes, at);
            case 'z' -> readTime(bytes, at).atOffset(ZoneOffset.UTC);
            case 'N' ->
                new BigDecimal(new BigInteger(bytes, rest, offset + length - rest), (int) Bytes.readLong(bytes, at));
            case 'B' -> Bytes.readLong(bytes, at) == 1;
            case 'D' -> Double.longBitsToDouble(Bytes.readLong(bytes, at));
            case 'F' -> Float.intBitsToFloat((int) Bytes.readLong(bytes, at));
            case 'd' -> LocalDate.ofEpochDay(Bytes.readLong(bytes, at));
            case 'u' -> Duration.ofNanos(Bytes.readLong(bytes, at));
            case 'U' -> new UUID(Bytes.readLong(bytes, at), Bytes.readLong(bytes, rest));
            default -> new Irregular(new String(bytes, at, length - 1, UTF_8));
        };
    }

    private static LocalDateTime readTime(byte[] bytes, int at) {
        return LocalDateTime.ofEpochSecond(
                Bytes.readLong(bytes, at), Bytes.readInt(bytes, at + Long.BYTES), ZoneOffset.UTC);
    }
}
