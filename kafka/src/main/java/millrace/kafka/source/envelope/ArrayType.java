package millrace.kafka.source.envelope;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import millrace.api.data.Portable;
import millrace.api.data.ValueType;
import millrace.sql.values.Texts;
import org.jspecify.annotations.Nullable;

/** An array becomes the text that PostgreSQL reads, which is how Millrace keeps one in any other engine. */
final class ArrayType {
    private static final Pattern NEEDS_QUOTES = Pattern.compile("(?i)^(null)?$|[\\s{},\"\\\\]");

    private ArrayType() {}

    static FieldType of(FieldType element) {
        return new FieldType(ValueType.TEXT, json -> read(json, element.reader()))
                .declaredAs(declare(element.type()) + "[]");
    }

    private static String declare(Portable element) {
        if (element.standardDeclaration().startsWith("postgresql:")) {
            return element.standardDeclaration().split(":", 2)[1];
        }
        ValueType type = element.portable();
        return switch (type.kind()) {
            case INTEGER -> type.isWithin(16) ? "smallint" : type.isWithin(32) ? "integer" : "bigint";
            case FLOAT -> "real";
            case DOUBLE -> "double precision";
            case BINARY -> "bytea";
            case DURATION -> "interval";
            case INSTANT -> "timestamptz";
            case BOOLEAN, DECIMAL, TEXT, DATE, TIME, TIMESTAMP, UUID, JSON ->
                type.kind().name();
        };
    }

    private static Object read(JsonParser json, FieldType.Reader element) throws IOException {
        Json.expect(json, JsonToken.START_ARRAY, "an array");
        List<@Nullable Object> elements = new ArrayList<>();
        List<Long> numbers = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            numbers.add(json.hasToken(JsonToken.VALUE_NUMBER_INT) ? json.getLongValue() : 0);
            elements.add(json.hasToken(JsonToken.VALUE_NULL) ? null : element.read(json));
        }
        if (Placeholder.isArray(elements, numbers)) {
            return Envelope.Unsent.VALUE;
        }
        StringJoiner text = new StringJoiner(",", "{", "}");
        elements.forEach(value -> text.add(value == null ? "NULL" : quote(print(value))));
        return text.toString();
    }

    private static String print(Object value) {
        if (value instanceof Envelope.Unsent) {
            throw Unreadable.malformed("an array has the marker of an unsent value among its elements");
        }

        return value instanceof Double || value instanceof Float
                ? Floats.print((Number) value)
                : Texts.printAsPostgres(value);
    }

    private static String quote(String text) {
        return NEEDS_QUOTES.matcher(text).find()
                ? '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
                : text;
    }
}
