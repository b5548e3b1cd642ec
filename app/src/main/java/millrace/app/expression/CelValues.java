package millrace.app.expression;

import dev.cel.checker.CelStandardDeclarations;
import dev.cel.common.types.CelType;
import dev.cel.common.types.NullableType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.CelByteString;
import dev.cel.common.values.NullValue;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.UUID;
import millrace.api.data.Table;
import millrace.api.data.ValueType;
import org.jspecify.annotations.Nullable;

/** Columns' types and values in CEL's terms, and back. */
final class CelValues {
    private CelValues() {}

    /** A value that CEL has none for. */
    static final class Unreadable extends IllegalArgumentException {
        Unreadable(Object value) {
            super("CEL has no value for " + Table.show(value));
        }
    }

    /** CEL's own declarations, less the names of its types, since columns have such names as {@code type}. */
    static CelStandardDeclarations withoutTypeNames() {
        return CelStandardDeclarations.newBuilder()
                .filterIdentifiers(identifier -> false)
                .build();
    }

    static CelType typeOf(ValueType.Kind kind) {
        return switch (kind) {
            case BOOLEAN -> NullableType.create(SimpleType.BOOL);
            case INTEGER -> NullableType.create(SimpleType.INT);
            case DECIMAL -> Decimal.TYPE;
            case FLOAT, DOUBLE -> NullableType.create(SimpleType.DOUBLE);
            case TEXT, JSON, UUID -> NullableType.create(SimpleType.STRING);
            case BINARY -> NullableType.create(SimpleType.BYTES);
            case DATE, TIMESTAMP, INSTANT -> NullableType.create(SimpleType.TIMESTAMP);
            case TIME, DURATION -> NullableType.create(SimpleType.DURATION);
        };
    }

    static ValueType valueTypeOf(CelType type) {
        if (type.equals(Decimal.TYPE)) {
            return ValueType.of(ValueType.Kind.DECIMAL);
        }
        ValueType result = Map.of(
                        SimpleType.BOOL, ValueType.of(ValueType.Kind.BOOLEAN),
                        SimpleType.INT, ValueType.integer(Long.SIZE),
                        SimpleType.DOUBLE, ValueType.of(ValueType.Kind.DOUBLE),
                        SimpleType.STRING, ValueType.TEXT,
                        SimpleType.BYTES, ValueType.of(ValueType.Kind.BINARY),
                        SimpleType.TIMESTAMP, ValueType.time(ValueType.Kind.INSTANT, 6),
                        SimpleType.DURATION, ValueType.time(ValueType.Kind.DURATION, 6))
                .get(type instanceof NullableType nullable ? nullable.targetType() : type);
        if (result == null) {
            throw new IllegalArgumentException(
                    "its type is " + type.name() + ", which no column has. Convert it, as by string(...) or int(...)");
        }
        return result;
    }

    /** A date or a time with no zone is taken to be in UTC. */
    static Object toCel(@Nullable Object value, ValueType.Kind kind) {
        if (value == null) {
            return NullValue.NULL_VALUE;
        }
        Object converted = switch (kind) {
            case BOOLEAN -> value instanceof Boolean ? value : null;
            case INTEGER ->
                value instanceof Number whole && !(value instanceof BigDecimal)
                        ? Long.valueOf(whole.longValue())
                        : null;
            case DECIMAL ->
                value instanceof BigDecimal number
                        ? new Decimal(number)
                        : value instanceof Long whole ? Decimal.of(whole) : null;
            case FLOAT, DOUBLE ->
                value instanceof Float narrow
                        ? Double.valueOf(narrow.toString())
                        : value instanceof Double ? value : null;
            case TEXT, JSON, UUID -> value instanceof byte[] ? null : value.toString();
            case BINARY -> value instanceof byte[] bytes ? CelByteString.of(bytes) : null;
            case DATE -> value instanceof LocalDate date ? date.atStartOfDay().toInstant(ZoneOffset.UTC) : null;
            case TIMESTAMP -> value instanceof LocalDateTime time ? time.toInstant(ZoneOffset.UTC) : null;
            case INSTANT -> value instanceof OffsetDateTime time ? time.toInstant() : null;
            case TIME, DURATION -> value instanceof Duration ? value : null;
        };
        if (converted == null) {
            throw new Unreadable(value);
        }
        return converted;
    }

    static @Nullable Object fromCel(Object value) {
        if (value instanceof Decimal decimal) {
            return decimal.value();
        }
        if (value instanceof Instant time) {
            return time.atOffset(ZoneOffset.UTC);
        }
        if (value instanceof CelByteString bytes) {
            return bytes.toByteArray();
        }
        return value instanceof NullValue ? null : value;
    }
}
