package millrace.kafka.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import millrace.api.data.ColumnType;
import millrace.api.data.Irregular;
import millrace.api.data.IsoText;
import millrace.api.data.ValueType;
import millrace.api.data.ValueType.Kind;
import millrace.kafka.Marks;
import millrace.sql.values.Holder;
import org.jspecify.annotations.Nullable;

/**
 * Kafka's table of types: how each is declared and written. They are Debezium's defaults wherever those are exact.
 *
 * @param holder gives a value as the writer takes it, or null if the type cannot hold it exactly
 * @param unavailable what consumers take for a value that is not known, if the type can say so
 */
record FieldType(
        Schema schema,
        Holder holder,
        Writer writer,
        @Nullable Object unavailable) {
    static final FieldType TEXT = new FieldType(
            Schema.of("string"),
            Holder.of(ValueType.TEXT),
            (out, value) -> out.writeString((String) value),
            Marks.UNSENT);

    private static final String TIMES = "io.debezium.time.";
    private static final String POSTGRES = "postgresql:";
    private static final Writer LONG = (out, value) -> out.writeNumber((Long) value);

    /** Writes what the holder gave. */
    @FunctionalInterface
    interface Writer {
        void write(JsonGenerator out, Object value) throws IOException;
    }

    private FieldType(Schema schema, Holder holder, Writer writer) {
        this(schema, holder, writer, null);
    }

    static FieldType of(ColumnType type) {
        String standard = type.standardDeclaration();
        if (standard.startsWith(POSTGRES + "character(") && standard.endsWith(")")) {
            return padded(type.portable().size());
        }
        FieldType array = standard.startsWith(POSTGRES) && standard.endsWith("[]")
                ? arrayOf(standard.substring(POSTGRES.length()).replaceAll("\\(\\d+\\)|\\[]", ""))
                : null;
        return array != null ? array : of(type.portable());
    }

    private static FieldType of(ValueType type) {
        Holder exact = Holder.ofCell(type);
        return switch (type.kind()) {
            case BOOLEAN ->
                new FieldType(Schema.of("boolean"), exact, (out, value) -> out.writeBoolean((Boolean) value));
            case INTEGER ->
                new FieldType(
                        Schema.of(type.isWithin(16) ? "int16" : type.isWithin(32) ? "int32" : "int64"), exact, LONG);
            case DECIMAL -> decimal(type, exact.finite());
            case FLOAT -> new FieldType(Schema.of("float"), exact, (out, value) -> out.writeNumber((Float) value));
            case DOUBLE -> new FieldType(Schema.of("double"), exact, (out, value) -> out.writeNumber((Double) value));
            case TEXT -> TEXT;
            case JSON -> new FieldType(Schema.of("string", "io.debezium.data.Json"), exact, TEXT.writer, Marks.UNSENT);
            case UUID ->
                new FieldType(Schema.of("string", "io.debezium.data.Uuid"), exact.then(Object::toString), TEXT.writer);
            case BINARY ->
                new FieldType(
                        Schema.of("bytes"),
                        exact,
                        (out, value) -> out.writeBinary((byte[]) value),
                        Marks.UNSENT.getBytes(UTF_8));
            case DATE ->
                new FieldType(
                        Schema.of("int32", TIMES + "Date"),
                        exact.then(date -> ((LocalDate) date).toEpochDay()).then(Holder.of(ValueType.integer(32))),
                        LONG);
            case TIME -> time(Unit.of(type.scale()), exact);
            case DURATION -> time(Unit.of(Math.max(type.scale(), Unit.MICRO.digits)), exact);
            case TIMESTAMP -> timestamp(Unit.of(type.scale()), exact);
            case INSTANT -> instant(type.scale(), exact);
        };
    }

    private static FieldType decimal(ValueType type, Holder exact) {
        if (type.size() > 0) {
            return new FieldType(
                    Schema.of("bytes", "org.apache.kafka.connect.data.Decimal")
                            .parameter("scale", type.scale())
                            .parameter("connect.decimal.precision", type.size()),
                    exact,
                    (out, value) ->
                            out.writeBinary(((BigDecimal) value).unscaledValue().toByteArray()));
        }
        return new FieldType(
                Schema.struct(List.of(
                                Schema.of("int32").field("scale"),
                                Schema.of("bytes").field("value")))
                        .with("name", "io.debezium.data.VariableScaleDecimal")
                        .with("version", 1)
                        .with("doc", "Variable scaled decimal"),
                exact,
                (out, value) -> {
                    out.writeStartObject();
                    out.writeNumberField("scale", ((BigDecimal) value).scale());
                    out.writeBinaryField(
                            "value", ((BigDecimal) value).unscaledValue().toByteArray());
                    out.writeEndObject();
                });
    }

    private static FieldType time(Unit unit, Holder exact) {
        return new FieldType(
                Schema.of(unit == Unit.MILLI ? "int32" : "int64", TIMES + unit.prefix + "Time"),
                exact.then(time -> unit.count(0, ((Duration) time).toNanos())),
                LONG);
    }

    private static FieldType timestamp(Unit unit, Holder exact) {
        return new FieldType(
                Schema.of("int64", TIMES + unit.prefix + "Timestamp"),
                exact.then(time -> unit.count(
                                ((LocalDateTime) time).toEpochSecond(ZoneOffset.UTC),
                                ((LocalDateTime) time).get(ChronoField.NANO_OF_SECOND)))
                        .where(count -> (Long) count > Marks.EARLIEST && (Long) count < Marks.LATEST)
                        .or(infinite(Marks.LATEST, Marks.EARLIEST)),
                LONG);
    }

    private static FieldType instant(int digits, Holder exact) {
        DateTimeFormatter iso =
                new DateTimeFormatterBuilder().appendInstant(digits).toFormatter(Locale.ROOT);
        Holder text = time -> {
            OffsetDateTime utc = (OffsetDateTime) time;
            return utc.getYear() >= 0 && utc.getYear() <= 9999
                    ? IsoText.instant(utc.toLocalDateTime(), digits)
                    : iso.format(utc);
        };
        return new FieldType(
                Schema.of("string", TIMES + "ZonedTimestamp"),
                exact.then(text).or(infinite("infinity", "-infinity")),
                TEXT.writer);
    }

    private static Holder infinite(Object latest, Object earliest) {
        return Map.<Object, Object>of(new Irregular("infinity"), latest, new Irregular("-infinity"), earliest)::get;
    }

    private static FieldType padded(long length) {
        return new FieldType(
                TEXT.schema,
                TEXT.holder.then(value -> {
                    String text = (String) value;
                    return text + " ".repeat((int) Math.max(0, length - text.codePointCount(0, text.length())));
                }),
                TEXT.writer,
                Marks.UNSENT);
    }

    /** Null for an array that stays the text that PostgreSQL prints. */
    private static @Nullable FieldType arrayOf(String element) {
        return switch (element) {
            case "boolean" -> arrayOf(ValueType.of(Kind.BOOLEAN), "t"::equals);
            case "smallint" -> arrayOf(ValueType.integer(16), Long::valueOf);
            case "integer" -> arrayOf(ValueType.integer(32), Long::valueOf);
            case "bigint" -> arrayOf(ValueType.integer(64), Long::valueOf);
            case "real" -> arrayOf(ValueType.of(Kind.FLOAT), Float::valueOf);
            case "double precision" -> arrayOf(ValueType.of(Kind.DOUBLE), Double::valueOf);
            case "text", "character varying", "character" -> arrayOf(ValueType.TEXT, text -> text);
            case "uuid" -> arrayOf(ValueType.of(Kind.UUID), text -> text);
            case "json", "jsonb" -> arrayOf(ValueType.of(Kind.JSON), text -> text);
            default -> null;
        };
    }

    private static FieldType arrayOf(ValueType type, Function<String, Object> parser) {
        FieldType element = of(type);
        return new FieldType(
                Schema.of("array").with("items", element.schema.optional().members()),
                TEXT.holder.then(text -> ArrayText.elements((String) text)),
                (out, value) -> {
                    out.writeStartArray();
                    for (Object text : (List<?>) value) {
                        if (text == null) {
                            out.writeNull();
                        } else {
                            element.writer.write(out, parser.apply((String) text));
                        }
                    }
                    out.writeEndArray();
                },
                element.unavailable == null ? null : List.of(element.unavailable));
    }

    /** What a time is counted in. */
    private enum Unit {
        MILLI("", 3, 1_000),
        MICRO("Micro", 6, 1_000_000),
        NANO("Nano", 9, 1_000_000_000);

        final String prefix;
        final int digits;
        final int inSecond;

        Unit(String prefix, int digits, int inSecond) {
            this.prefix = prefix;
            this.digits = digits;
            this.inSecond = inSecond;
        }

        static Unit of(int digits) {
            return digits <= MILLI.digits ? MILLI : digits <= MICRO.digits ? MICRO : NANO;
        }

        /** Null if there are too many. */
        @Nullable
        Long count(long seconds, long nanos) {
            return Math.abs(seconds) >= Long.MAX_VALUE / inSecond
                    ? null
                    : seconds * inSecond + nanos / (NANO.inSecond / inSecond);
        }
    }
}
