package millrace.postgres.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import millrace.postgres.catalog.Type;
import org.postgresql.util.ByteConverter;

/** The table of PostgreSQL's types that have an exact Java form, and how to read each from its binary form. */
final class BinaryValues {
    private static final LocalDateTime EPOCH = LocalDateTime.of(2000, 1, 1, 0, 0);

    private static final Map<String, Function<ByteBuffer, Object>> READERS = Map.ofEntries(
            Map.entry("bool", value -> value.get() != 0),
            Map.entry("int2", ByteBuffer::getShort),
            Map.entry("int4", ByteBuffer::getInt),
            Map.entry("int8", ByteBuffer::getLong),
            Map.entry("oid", value -> Integer.toUnsignedLong(value.getInt())),
            Map.entry("float4", ByteBuffer::getFloat),
            Map.entry("float8", ByteBuffer::getDouble),
            Map.entry("numeric", value -> ByteConverter.numeric(bytes(value))),
            Map.entry("json", BinaryValues::text),
            Map.entry("xml", BinaryValues::text),
            Map.entry("jsonb", value -> text(value.position(1))),
            Map.entry("uuid", value -> new UUID(value.getLong(), value.getLong())),
            Map.entry("date", value -> date(value.getInt())),
            Map.entry("time", value -> Duration.of(value.getLong(), ChronoUnit.MICROS)),
            Map.entry("timestamp", value -> timestamp(value.getLong())),
            Map.entry("timestamptz", value -> timestamp(value.getLong()).atOffset(ZoneOffset.UTC)));

    private BinaryValues() {}

    static Object read(Type type, ByteBuffer value) {
        if (type.category() == 'S') {
            return text(value);
        }
        Function<ByteBuffer, Object> reader = type.isBuiltIn() ? READERS.get(type.catalogName()) : null;
        return reader == null ? bytes(value) : reader.apply(value);
    }

    /** The infinities become the ends of Java's range, which lie beyond PostgreSQL's. */
    private static LocalDate date(int days) {
        if (days == Integer.MAX_VALUE || days == Integer.MIN_VALUE) {
            return days > 0 ? LocalDate.MAX : LocalDate.MIN;
        }
        return EPOCH.toLocalDate().plusDays(days);
    }

    private static LocalDateTime timestamp(long micros) {
        if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
            return micros > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
        }
        return EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    private static String text(ByteBuffer value) {
        return UTF_8.decode(value).toString();
    }

    private static byte[] bytes(ByteBuffer value) {
        byte[] copy = new byte[value.remaining()];
        value.get(copy);
        return copy;
    }
}
