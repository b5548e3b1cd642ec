package millrace.postgres.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import millrace.api.data.Bytes;
import millrace.api.data.Irregular;
import millrace.api.data.IsoText;
import millrace.api.data.ValueType;
import millrace.api.data.ValueType.Kind;
import millrace.postgres.catalog.Type;
import millrace.sql.values.Texts;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ByteConverter;

/** PostgreSQL's types that other engines have too: how each is read from its two forms, written and declared. All others are text. */
public final class TypeTable {
    private static final LocalDateTime EPOCH = LocalDateTime.of(2000, 1, 1, 0, 0);
    private static final long EPOCH_DAY = EPOCH.toLocalDate().toEpochDay();
    private static final long EPOCH_SECOND = EPOCH.toEpochSecond(ZoneOffset.UTC);
    private static final int MODIFIER_BIAS = 4;
    private static final int MICRO_DIGITS = 6;
    private static final int MOST_DIGITS = 1000;
    private static final int LONGEST_VARCHAR = 10 << 20;

    /** Reads a type's text form. */
    @FunctionalInterface
    interface TextReader {
        Object read(byte[] text, int at, int length);
    }

    /**
     * One type.
     *
     * @param portable by its modifier
     * @param writer writes the binary form of what its holder gives, or is null if the type takes values as text
     */
    record Entry(
            IntFunction<ValueType> portable,
            TextReader text,
            Function<ByteBuffer, Object> binary,
            @Nullable BiConsumer<Bytes, Object> writer) {}

    private static final Entry TEXT = string(modifier -> ValueType.TEXT, UnaryOperator.identity());

    private static final Map<String, Entry> TYPES = types();

    private TypeTable() {}

    private static Map<String, Entry> types() {
        Map<String, Entry> types = new LinkedHashMap<>();
        types.put(
                "bool",
                new Entry(
                        fixed(Kind.BOOLEAN),
                        (text, at, length) -> text[at] == 't',
                        value -> value.get() != 0,
                        (out, value) -> out.writeByte((Boolean) value ? 1 : 0)));
        types.put(
                "int2",
                new Entry(
                        modifier -> ValueType.integer(16),
                        (text, at, length) -> (short) TextForms.integer(text, at, length),
                        ByteBuffer::getShort,
                        (out, value) -> out.writeShort(((Long) value).intValue())));
        types.put(
                "int4",
                new Entry(
                        modifier -> ValueType.integer(32),
                        (text, at, length) -> (int) TextForms.integer(text, at, length),
                        ByteBuffer::getInt,
                        (out, value) -> out.writeInt(((Long) value).intValue())));
        types.put(
                "int8",
                new Entry(
                        modifier -> ValueType.integer(64),
                        TextForms::integer,
                        ByteBuffer::getLong,
                        (out, value) -> out.writeLong((Long) value)));
        types.put(
                "oid",
                new Entry(
                        modifier -> ValueType.integer(33),
                        TextForms::integer,
                        value -> Integer.toUnsignedLong(value.getInt()),
                        null));
        types.put(
                "numeric",
                new Entry(
                        TypeTable::numeric,
                        parsed(TextForms::numeric),
                        value -> ByteConverter.numeric(bytes(value)),
                        (out, value) -> out.write(ByteConverter.numeric((BigDecimal) value))));
        types.put(
                "money",
                new Entry(
                        modifier -> ValueType.decimal(19, 2),
                        parsed(TextForms::money),
                        value -> BigDecimal.valueOf(value.getLong(), 2),
                        null));
        types.put(
                "float4",
                new Entry(
                        fixed(Kind.FLOAT),
                        parsed(Float::valueOf),
                        ByteBuffer::getFloat,
                        (out, value) -> out.writeInt(Float.floatToIntBits((Float) value))));
        types.put(
                "float8",
                new Entry(
                        fixed(Kind.DOUBLE),
                        parsed(Double::valueOf),
                        ByteBuffer::getDouble,
                        (out, value) -> out.writeLong(Double.doubleToLongBits((Double) value))));
        types.put("text", TEXT);
        types.put("varchar", string(TypeTable::characters, UnaryOperator.identity()));
        types.put("bpchar", string(TypeTable::characters, Texts::unpadded));
        types.put(
                "bytea",
                new Entry(
                        fixed(Kind.BINARY),
                        parsed(text -> HexFormat.of().parseHex(text, 2, text.length())),
                        TypeTable::bytes,
                        (out, value) -> out.write((byte[]) value)));
        types.put(
                "uuid",
                new Entry(
                        fixed(Kind.UUID),
                        parsed(UUID::fromString),
                        value -> new UUID(value.getLong(), value.getLong()),
                        TypeTable::writeUuid));
        types.put("json", string(fixed(Kind.JSON), UnaryOperator.identity()));
        types.put("jsonb", new Entry(fixed(Kind.JSON), TEXT.text(), value -> text(value.position(1)), (out, value) -> {
            out.writeByte(1); // the form's version
            Texts.write(out, value);
        }));
        types.put(
                "date",
                new Entry(
                        fixed(Kind.DATE),
                        TextForms::date,
                        value -> date(value.getInt()),
                        (out, value) -> out.writeInt((int) (((LocalDate) value).toEpochDay() - EPOCH_DAY))));
        types.put(
                "time",
                new Entry(
                        timed(Kind.TIME),
                        IsoText::duration,
                        value -> Duration.of(value.getLong(), ChronoUnit.MICROS),
                        TypeTable::writeMicros));
        types.put(
                "timestamp",
                new Entry(
                        timed(Kind.TIMESTAMP),
                        TextForms::timestamp,
                        value -> timestamp(value.getLong()),
                        (out, value) -> writeTimestamp(out, (LocalDateTime) value)));
        types.put(
                "timestamptz",
                new Entry(
                        timed(Kind.INSTANT),
                        (text, at, length) -> inUtc(TextForms.timestamp(text, at, length)),
                        value -> inUtc(timestamp(value.getLong())),
                        (out, value) -> writeTimestamp(out, ((OffsetDateTime) value).toLocalDateTime())));
        return types;
    }

    /** Each type by its name in the catalog, with no modifier. */
    public static Map<String, ValueType> all() {
        Map<String, ValueType> all = new LinkedHashMap<>();
        TYPES.forEach((name, entry) -> all.put(name, entry.portable().apply(-1)));
        return all;
    }

    /** The type that a new column gets. */
    public static String declare(ValueType type) {
        String fraction = type.scale() < MICRO_DIGITS ? "(" + type.scale() + ")" : "";
        if (type.scale() > MICRO_DIGITS && type.kind() != Kind.DECIMAL) {
            return "text";
        }
        return switch (type.kind()) {
            case BOOLEAN -> "boolean";
            case INTEGER -> type.isWithin(16) ? "smallint" : type.isWithin(32) ? "integer" : "bigint";
            case DECIMAL ->
                type.isWithin(MOST_DIGITS) ? "numeric(" + type.size() + "," + type.scale() + ")" : "numeric";
            case FLOAT -> "real";
            case DOUBLE -> "double precision";
            case TEXT -> type.isWithin(LONGEST_VARCHAR) ? "varchar(" + type.size() + ")" : "text";
            case BINARY -> "bytea";
            case DATE -> "date";
            case TIME -> "time" + fraction;
            case DURATION -> "interval" + fraction;
            case TIMESTAMP -> "timestamp" + fraction;
            case INSTANT -> "timestamptz" + fraction;
            case UUID -> "uuid";
            case JSON -> "json";
        };
    }

    static @Nullable Entry find(Type type) {
        Entry entry = type.isBuiltIn() ? TYPES.get(type.catalogName()) : null;
        return entry == null && type.category() == 'S' ? TEXT : entry;
    }

    /** As a target's column. An interval takes another engine's durations, though its own values are none. */
    static @Nullable Entry findToWrite(Type type) {
        return type.isBuiltIn() && type.catalogName().equals("interval")
                ? new Entry(
                        modifier -> timed(Kind.DURATION)
                                .apply(modifier < 0 ? -1 : Math.min(modifier & 0xFFFF, MICRO_DIGITS)),
                        TEXT.text(),
                        TypeTable::bytes,
                        (out, value) -> {
                            if (value instanceof Interval interval) {
                                interval.write(out);
                            } else {
                                writeMicros(out, value);
                                out.writeLong(0); // days and months
                            }
                        })
                : find(type);
    }

    /** The binary form of what the type's holder gives, or null if it has none here. */
    static byte @Nullable [] binary(Type type, Object held) {
        Entry entry = find(type);
        BiConsumer<Bytes, Object> writer = entry == null ? null : entry.writer();
        if (writer == null || (type.catalogName().equals("numeric") && !(held instanceof BigDecimal))) {
            return null;
        }
        Bytes cell = new Bytes(0);
        writer.accept(cell, held);
        return cell.toArray();
    }

    /** Whether its binary form can be both read and written here. */
    public static boolean hasValues(Type type) {
        Entry entry = find(type);
        return type.kind() == 'e' || (entry != null && entry.writer() != null);
    }

    static byte[] bytes(ByteBuffer value) {
        byte[] copy = new byte[value.remaining()];
        value.get(copy);
        return copy;
    }

    private static Entry string(IntFunction<ValueType> portable, UnaryOperator<String> clean) {
        return new Entry(portable, parsed(clean::apply), value -> clean.apply(text(value)), Texts::write);
    }

    private static TextReader parsed(Function<String, Object> parser) {
        return (text, at, length) -> parser.apply(new String(text, at, length, UTF_8));
    }

    private static IntFunction<ValueType> fixed(Kind kind) {
        return modifier -> ValueType.of(kind);
    }

    private static IntFunction<ValueType> timed(Kind kind) {
        return modifier -> ValueType.time(kind, modifier < 0 ? MICRO_DIGITS : modifier);
    }

    private static ValueType characters(int modifier) {
        return ValueType.text(Math.max(0, modifier - MODIFIER_BIAS));
    }

    /** The scale has eleven bits and a sign. */
    private static ValueType numeric(int modifier) {
        int packed = modifier - MODIFIER_BIAS;
        return modifier < 0
                ? ValueType.of(Kind.DECIMAL)
                : ValueType.decimal(packed >> 16, ((packed & 0x7FF) ^ 1024) - 1024);
    }

    private static Object date(int days) {
        return days == Integer.MAX_VALUE || days == Integer.MIN_VALUE
                ? infinity(days)
                : EPOCH.toLocalDate().plusDays(days);
    }

    private static Object timestamp(long micros) {
        return micros == Long.MAX_VALUE || micros == Long.MIN_VALUE
                ? infinity(micros)
                : EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    private static Irregular infinity(long sign) {
        return new Irregular(sign > 0 ? "infinity" : "-infinity");
    }

    private static Object inUtc(Object time) {
        return time instanceof LocalDateTime regular ? regular.atOffset(ZoneOffset.UTC) : time;
    }

    private static String text(ByteBuffer value) {
        return UTF_8.decode(value).toString();
    }

    private static void writeUuid(Bytes out, Object value) {
        out.writeLong(((UUID) value).getMostSignificantBits());
        out.writeLong(((UUID) value).getLeastSignificantBits());
    }

    private static void writeMicros(Bytes out, Object duration) {
        out.writeLong(((Duration) duration).toNanos() / 1000);
    }

    private static void writeTimestamp(Bytes out, LocalDateTime time) {
        out.writeLong((time.toEpochSecond(ZoneOffset.UTC) - EPOCH_SECOND) * 1_000_000
                + time.get(ChronoField.MICRO_OF_SECOND));
    }
}
