package millrace.kafka.source.envelope;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.Set;
import java.util.UUID;
import millrace.api.data.Portable;
import millrace.api.data.ValueType;
import millrace.api.data.ValueType.Kind;

/**
 * The table of types: what each of Connect's and Debezium's stands for, and how it is read.
 *
 * @param connector the producer's kind of database, as in {@code postgresql}, since some types mean different things by that
 */
record FieldTypes(String connector) {
    /** PostgreSQL's types that travel as the text which it prints. */
    private static final Set<String> PRINTED = Set.of(
            "jsonb",
            "xml",
            "tsvector",
            "inet",
            "cidr",
            "macaddr",
            "macaddr8",
            "int4range",
            "int8range",
            "numrange",
            "daterange",
            "tsrange",
            "tstzrange");

    private static final Set<String> SIZED_TEXTS = Set.of("varchar", "char", "bpchar", "nvarchar", "nchar");
    private static final Set<String> EXACT_NUMBERS = Set.of(
            "numeric",
            "numeric identity",
            "decimal",
            "decimal identity",
            "decimal unsigned",
            "decfloat",
            "number",
            "money",
            "smallmoney");
    private static final int LONGEST_SIZED = 10 << 20;
    private static final int MOST_DECLARED_DIGITS = 1000;

    FieldType of(Schema schema) {
        FieldType type = OwnParameters.refine(logical(schema), schema);
        return isPostgres() && schema.type.equals("string") && PRINTED.contains(schema.sourceType())
                ? type.declaredAs(schema.sourceType())
                : type;
    }

    private FieldType logical(Schema schema) {
        FieldType time = TimeTypes.of(schema.name, isMysql());
        if (time != null) {
            return time;
        }
        if (schema.name.startsWith("io.debezium.time.")) {
            throw Unreadable.inexact("the type " + schema.name + " is not known", "time.precision.mode=microseconds");
        }
        return switch (schema.name) {
            case "org.apache.kafka.connect.data.Decimal" -> decimal(schema);
            case "io.debezium.data.VariableScaleDecimal" ->
                new FieldType(ValueType.of(Kind.DECIMAL), FieldTypes::variableDecimal);
            case "io.debezium.data.Json" -> new FieldType(ValueType.of(Kind.JSON), FieldTypes::text);
            case "io.debezium.data.Uuid" -> new FieldType(ValueType.of(Kind.UUID), FieldTypes::uuid);
            case "io.debezium.data.Bits" -> bits(schema);
            case "io.debezium.data.geometry.Point" ->
                isPostgres()
                        ? new FieldType(ValueType.TEXT, FieldTypes::point).declaredAs("point")
                        : new FieldType(ValueType.of(Kind.BINARY), FieldTypes::geometry);
            case "io.debezium.data.geometry.Geometry", "io.debezium.data.geometry.Geography" ->
                new FieldType(ValueType.of(Kind.BINARY), FieldTypes::geometry);
            case "io.debezium.data.DoubleVector", "io.debezium.data.FloatVector" -> asJson();
            default -> plain(schema);
        };
    }

    private FieldType plain(Schema schema) {
        return switch (schema.type) {
            case "boolean" -> new FieldType(ValueType.of(Kind.BOOLEAN), JsonParser::getBooleanValue);
            case "int8", "int16", "int32" ->
                new FieldType(ValueType.integer(Integer.parseInt(schema.type.substring(3))), Json::whole);
            case "int64" ->
                schema.sourceType().matches("bigint unsigned.*")
                        ? new FieldType(
                                ValueType.decimal(20, 0),
                                json -> new BigDecimal(Long.toUnsignedString(Json.whole(json))))
                        : new FieldType(ValueType.integer(64), Json::whole);
            case "float" -> new FieldType(ValueType.of(Kind.FLOAT), json -> Float.valueOf(Json.floating(json)));
            case "double" -> {
                if (isExactNumber(schema)) {
                    throw Unreadable.inexact("a decimal was rounded to a double", "decimal.handling.mode=precise");
                }
                yield new FieldType(ValueType.of(Kind.DOUBLE), json -> Double.valueOf(Json.floating(json)));
            }
            case "string" -> string(schema);
            case "bytes" -> new FieldType(ValueType.of(Kind.BINARY), json -> Placeholder.or(Json.bytes(json)));
            case "array" ->
                schema.items == null || schema.items.type.equals("array") ? asJson() : ArrayType.of(of(schema.items));
            case "map", "struct" -> asJson();
            default -> throw Unreadable.malformed("the schema has the unknown type `" + schema.type + "`");
        };
    }

    private FieldType string(Schema schema) {
        if (isExactNumber(schema)) {
            return new FieldType(ValueType.of(Kind.DECIMAL), FieldTypes::printedDecimal);
        }
        int length = schema.sourceLength();
        if (!SIZED_TEXTS.contains(schema.sourceType()) || length <= 0 || length > LONGEST_SIZED) {
            return new FieldType(
                    schema.sourceType().isEmpty() ? Portable.MAYBE_PADDED : new Portable(ValueType.TEXT),
                    FieldTypes::text);
        }
        return schema.sourceType().equals("bpchar")
                ? new FieldType(ValueType.text(length), FieldTypes::text).declaredAs("character(" + length + ")")
                : new FieldType(ValueType.text(length), FieldTypes::text);
    }

    private static FieldType asJson() {
        return new FieldType(ValueType.of(Kind.JSON), json -> Placeholder.or(Json.copy(json)));
    }

    private static Object text(JsonParser json) throws IOException {
        return Placeholder.or(Json.text(json));
    }

    private static Object uuid(JsonParser json) throws IOException {
        Object value = text(json);
        if (!(value instanceof String text)) {
            return value;
        }
        // The JDK also takes groups of other lengths.
        UUID uuid = UUID.fromString(text);
        if (!uuid.toString().equalsIgnoreCase(text)) {
            throw Unreadable.malformed("there is something else where a UUID belongs");
        }
        return uuid;
    }

    /** In either {@code decimal.format} of the converter. */
    private static FieldType decimal(Schema schema) {
        int scale = bounded(schema.number("scale", 0));
        int digits = schema.number("connect.decimal.precision", 0);
        return new FieldType(
                digits > 0 && digits <= MOST_DECLARED_DIGITS
                        ? ValueType.decimal(Math.max(digits - Math.min(scale, 0), scale), Math.max(scale, 0))
                        : ValueType.of(Kind.DECIMAL),
                json -> {
                    if (json.currentToken().isNumeric()) {
                        BigDecimal number = bounded(json.getDecimalValue());
                        return number.setScale(
                                Math.max(number.stripTrailingZeros().scale(), Math.max(scale, 0)));
                    }
                    return unscaled(Json.bytes(json), scale);
                });
    }

    private static Object variableDecimal(JsonParser json) throws IOException {
        Json.expect(json, JsonToken.START_OBJECT, "a decimal and its scale");
        Integer scale = null;
        byte[] unscaled = null;
        while (Json.nextMember(json)) {
            if (json.currentName().equals("scale")) {
                scale = bounded(Json.whole(json));
            } else {
                unscaled = Json.bytes(json);
            }
        }
        if (scale == null || unscaled == null) {
            throw Unreadable.malformed("a decimal lacks its value or its scale");
        }
        return unscaled(unscaled, scale);
    }

    private static Object unscaled(byte[] digits, int scale) {
        return Placeholder.or(digits) instanceof Envelope.Unsent unsent
                ? unsent
                : new BigDecimal(new BigInteger(digits), scale).setScale(Math.max(scale, 0));
    }

    private static Object printedDecimal(JsonParser json) throws IOException {
        Object value = text(json);
        if (!(value instanceof String text)) {
            return value;
        }
        return switch (text) {
            case "NAN", "NaN" -> Double.NaN;
            case "POSITIVE_INFINITY", "Infinity" -> Double.POSITIVE_INFINITY;
            case "NEGATIVE_INFINITY", "-Infinity" -> Double.NEGATIVE_INFINITY;
            default -> bounded(new BigDecimal(text));
        };
    }

    private static BigDecimal bounded(BigDecimal number) {
        bounded(number.scale());
        return number;
    }

    private static int bounded(long scale) {
        if (scale > Json.MOST_DIGITS || scale < -Json.MOST_DIGITS) {
            throw Unreadable.malformed("a decimal has the scale " + scale);
        }
        return (int) scale;
    }

    /** They come with the lowest first and no zeros in front. PostgreSQL's are a text of digits, and MySQL's a number. */
    private FieldType bits(Schema schema) {
        int length = schema.number("length", 0);
        if (isMysql() && length > 0 && length <= Long.SIZE) {
            boolean wide = length == Long.SIZE;
            return new FieldType(wide ? ValueType.decimal(20, 0) : ValueType.integer(length + 1), json -> {
                long[] words = bitsOf(json, length).toLongArray();
                long number = words.length == 0 ? 0 : words[0];
                return wide ? new BigDecimal(Long.toUnsignedString(number)) : (Object) number;
            });
        }
        if (length <= 0 || length > LONGEST_SIZED || schema.sourceType().equals("varbit")) {
            throw Unreadable.inexact(
                    "bits of varying length have lost their zeros in front", "a custom converter for them");
        }
        return new FieldType(ValueType.TEXT, json -> {
                    BitSet bits = bitsOf(json, length);
                    StringBuilder digits = new StringBuilder(length);
                    for (int bit = length - 1; bit >= 0; bit--) {
                        digits.append(bits.get(bit) ? '1' : '0');
                    }
                    return digits.toString();
                })
                .declaredAs("bit(" + length + ")");
    }

    private static BitSet bitsOf(JsonParser json, int length) throws IOException {
        BitSet bits = BitSet.valueOf(Json.bytes(json));
        if (bits.length() > length) {
            throw Unreadable.malformed("there are more bits than the schema allows");
        }
        return bits;
    }

    private static Object point(JsonParser json) throws IOException {
        Json.expect(json, JsonToken.START_OBJECT, "a point");
        String x = null;
        String y = null;
        while (Json.nextMember(json)) {
            switch (json.currentName()) {
                case "x" -> x = Floats.print(Double.valueOf(Json.floating(json)));
                case "y" -> y = Floats.print(Double.valueOf(Json.floating(json)));
                default -> json.skipChildren();
            }
        }
        if (x == null || y == null) {
            throw Unreadable.malformed("a point lacks a coordinate");
        }
        return "(" + x + "," + y + ")";
    }

    /** As MySQL keeps it: the SRID in four bytes, and then well-known binary. */
    private static Object geometry(JsonParser json) throws IOException {
        Json.expect(json, JsonToken.START_OBJECT, "a geometry");
        byte[] shape = null;
        int srid = 0;
        while (Json.nextMember(json)) {
            if (json.currentName().equals("wkb")) {
                shape = Json.bytes(json);
            } else if (json.currentName().equals("srid") && !json.hasToken(JsonToken.VALUE_NULL)) {
                srid = json.getIntValue();
            }
            json.skipChildren();
        }
        if (shape == null) {
            throw Unreadable.malformed("a geometry lacks its wkb");
        }
        return ByteBuffer.allocate(Integer.BYTES + shape.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(srid)
                .put(shape)
                .array();
    }

    /** Oracle's {@code float} is a decimal. */
    private boolean isExactNumber(Schema schema) {
        return EXACT_NUMBERS.contains(schema.sourceType())
                || (connector.equals("oracle") && schema.sourceType().equals("float"));
    }

    private boolean isPostgres() {
        return connector.equals("postgresql");
    }

    private boolean isMysql() {
        return connector.equals("mysql") || connector.equals("mariadb");
    }
}
