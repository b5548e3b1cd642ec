package millrace.kafka.source.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import millrace.api.data.Netting;
import millrace.kafka.Marks;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one struct's schema. */
final class RowReader {
    /** What Debezium gives as the default of a column whose real one is a function, such as {@code now()}. */
    private static final Set<Object> MADE_UP_DEFAULTS = Set.of(
            LocalDate.EPOCH,
            LocalDate.EPOCH.atStartOfDay(),
            LocalDateTime.of(1970, 1, 1, 0, 0).atOffset(ZoneOffset.UTC),
            Duration.ZERO,
            new UUID(0, 0));

    final List<Layout.Field> fields = new ArrayList<>();
    final Netting netting;
    private final String[] names;
    private final FieldType.Reader[] readers;

    /** For each field, whether Millrace wrote it. */
    private final boolean[] own;

    RowReader(Schema struct, FieldTypes types) {
        String net = struct.parameter(Marks.NET);
        netting = Stream.of(Netting.values())
                .filter(each -> each.name().equals(net))
                .findAny()
                .orElse(Netting.NONE);
        names = new String[struct.fields.size()];
        readers = new FieldType.Reader[names.length];
        own = new boolean[names.length];
        for (Schema field : struct.fields) {
            if (field.field.isEmpty()
                    || fields.stream().anyMatch(other -> other.name().equals(field.field))) {
                throw Unreadable.malformed("the schema has a field with no name, or two of one name");
            }
            try {
                FieldType type = types.of(field);
                names[fields.size()] = field.field;
                readers[fields.size()] = type.reader();
                own[fields.size()] = OwnParameters.areIn(field);
                fields.add(describe(field, type));
            } catch (Unreadable e) {
                throw e.inColumn(field.field);
            }
        }
    }

    private static Layout.Field describe(Schema field, FieldType type) {
        if (field.defaultValue == null) {
            return new Layout.Field(field.field, type.type(), field.optional, null);
        }
        try (JsonParser json = Json.at(field.defaultValue.getBytes(UTF_8), 0)) {
            Object fill = type.reader().read(json);
            if (!MADE_UP_DEFAULTS.contains(fill) && !(fill instanceof Envelope.Unsent)) {
                return new Layout.Field(field.field, type.type(), true, fill);
            }
        } catch (IOException | Unreadable | DateTimeException | ArithmeticException | IllegalArgumentException e) {
            // A default matters only when its column is added, which then stops.
        }
        return new Layout.Field(field.field, type.type(), false, null);
    }

    /** Its fields come in the schema's order. Millrace leaves out those that the source's log did. */
    @Nullable
    Object @Nullable [] read(JsonParser json, boolean hasUnsent) throws IOException {
        if (json.hasToken(JsonToken.VALUE_NULL)) {
            return null;
        }
        Json.expect(json, JsonToken.START_OBJECT, "a row");
        @Nullable Object[] values = new Object[names.length];
        String name = json.nextFieldName();
        for (int field = 0; field < names.length; field++) {
            if (names[field].equals(name)) {
                values[field] = json.nextToken() == JsonToken.VALUE_NULL ? null : value(json, field, hasUnsent);
                name = json.nextFieldName();
            } else {
                values[field] = Envelope.Unsent.VALUE;
            }
        }
        if (name != null) {
            throw Unreadable.malformed("a row has the field " + name + ", for which its schema has no place there");
        }
        return values;
    }

    private Object value(JsonParser json, int field, boolean hasUnsent) throws IOException {
        try {
            Object value = readers[field].read(json);
            if (!(value instanceof Envelope.Unsent)
                    || hasUnsent
                    || !own[field]
                    || !json.hasToken(JsonToken.VALUE_STRING)) {
                return value;
            }
            return switch (fields.get(field).type().portable().kind()) {
                case TEXT, JSON -> Json.text(json);
                case BINARY -> Json.bytes(json);
                default -> value;
            };
        } catch (Unreadable e) {
            throw e.inColumn(names[field]);
        } catch (DateTimeException | ArithmeticException | IllegalArgumentException e) {
            throw Unreadable.malformed("a value is not one of its type").inColumn(names[field]);
        }
    }
}
