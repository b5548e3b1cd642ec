package millrace.kafka.source.envelope;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import millrace.api.data.Netting;
import millrace.kafka.source.envelope.Envelope.Kind;
import millrace.kafka.source.envelope.Envelope.Origin;
import org.jspecify.annotations.Nullable;

/** Reads the records of one partition. One thread at a time calls it, and its only failure is {@link Unreadable}. */
public final class EnvelopeReader {
    private static final Pattern OF_NO_TABLE = Pattern.compile(
            "io\\.debezium\\.connector\\..*\\.(Heartbeat|TransactionMetadataValue|SchemaChangeValue|MessageValue|Notification)");
    private static final Pattern CONNECTOR = Pattern.compile("io\\.debezium\\.connector\\.(\\w+)\\.Source");
    private static final Layout NO_FIELDS = new Layout(List.of(), List.of(), Netting.NONE);

    private final Framing<RowReader> values = new Framing<>(EnvelopeReader::rowsOf);
    private final Framing<Schema> keys = new Framing<>(schema -> schema);
    private final OriginReader origins = new OriginReader();
    private final FieldTypes keyTypes;

    /** What the last layout was made of. */
    private @Nullable RowReader rows;

    private @Nullable Schema keySchema;
    private Layout layout = NO_FIELDS;

    /** The same for the last tombstone's. */
    private @Nullable Schema buriedSchema;

    private @Nullable RowReader buried;
    private Layout buriedLayout = NO_FIELDS;

    /** A tombstone does not say which kind of database it is from, so this takes that from {@link #connectorOf} an earlier record. */
    public EnvelopeReader(String connector) {
        keyTypes = new FieldTypes(connector);
    }

    /** Whether a value is a heartbeat, a transaction's bound, a message or a part of the schema's history. */
    public static boolean isOfNoTable(byte[] value) {
        Set<String> members = new HashSet<>();
        try (JsonParser json = Json.at(value, 0)) {
            while (Json.nextMember(json)) {
                members.add(json.currentName());
                if (json.currentName().equals("schema")) {
                    return OF_NO_TABLE.matcher(Schema.read(json).name).matches();
                }
                json.skipChildren();
            }
            return members.containsAll(List.of("source", "position"));
        } catch (IOException | Unreadable e) {
            return false;
        }
    }

    /** The kind of database that a readable value is from, as in {@code postgresql}, or nothing if it does not say. */
    public static String connectorOf(byte[] value) {
        Framing<String> framing = new Framing<>(EnvelopeReader::connectorOf);
        try {
            return framing.open(value) < 0 ? "" : framing.schema();
        } catch (IOException e) {
            throw notJson();
        }
    }

    private static String connectorOf(Schema envelope) {
        return envelope.field("source")
                .map(source -> CONNECTOR.matcher(source.name))
                .filter(name -> name.matches())
                .map(name -> name.group(1))
                .orElse("");
    }

    private static RowReader rowsOf(Schema envelope) {
        return new RowReader(
                envelope.field("after")
                        .filter(after ->
                                !after.fields.isEmpty() && envelope.field("op").isPresent())
                        .orElseThrow(() -> Unreadable.malformed("its schema is not that of a row's change")),
                new FieldTypes(connectorOf(envelope)));
    }

    public Envelope read(byte @Nullable [] key, byte @Nullable [] value) {
        return read(key, value, false);
    }

    /** With {@code hasUnsent} it has the header by which Millrace tells its marker of an unsent value from a value that looks like it. */
    public Envelope read(byte @Nullable [] key, byte @Nullable [] value, boolean hasUnsent) {
        try {
            int keyAt = key == null ? -1 : keys.open(key);
            boolean keyed = key != null && keyAt >= 0 && key[keyAt] != 'n';
            int valueAt = value == null ? -1 : values.open(value);
            if (value == null || valueAt < 0 || value[valueAt] == 'n') {
                return key != null && keyed
                        ? tombstone(key, keyAt)
                        : new Envelope(Kind.TOMBSTONE, NO_FIELDS, null, null, null, 0);
            }
            settle(values.schema(), keyed ? keys.schema() : null);
            try (JsonParser json = Json.at(value, valueAt)) {
                return change(json, values.schema(), hasUnsent);
            }
        } catch (IOException e) {
            throw notJson();
        } catch (NumberFormatException e) {
            throw Unreadable.malformed("its schema has something else where a number belongs");
        }
    }

    /** The parser's own words would quote the row. */
    private static Unreadable notJson() {
        return Unreadable.malformed("it is not valid JSON, or has a value that its schema does not allow");
    }

    private void settle(RowReader newRows, @Nullable Schema newKey) {
        if (!newRows.equals(rows) || (newKey == null ? keySchema != null : !newKey.equals(keySchema))) {
            Layout made = new Layout(
                    newRows.fields,
                    newKey == null
                            ? List.of()
                            : newKey.fields.stream()
                                    .map(field -> field.field)
                                    .distinct()
                                    .toList(),
                    newRows.netting);
            if (!made.names().containsAll(made.key())
                    || (newKey != null && made.key().isEmpty())) {
                throw Unreadable.malformed("its key is not made of the row's columns");
            }
            layout = made;
            rows = newRows;
            keySchema = newKey;
        }
    }

    private Envelope tombstone(byte[] key, int at) throws IOException {
        RowReader reader = buried;
        if (reader == null || !keys.schema().equals(buriedSchema)) {
            reader = new RowReader(keys.schema(), keyTypes);
            buried = reader;
            buriedSchema = keys.schema();
            buriedLayout = new Layout(
                    reader.fields,
                    reader.fields.stream().map(Layout.Field::name).toList(),
                    Netting.NONE);
        }
        try (JsonParser json = Json.at(key, at)) {
            return new Envelope(Kind.TOMBSTONE, buriedLayout, reader.read(json, false), null, null, 0);
        }
    }

    private Envelope change(JsonParser json, RowReader reader, boolean hasUnsent) throws IOException {
        Json.expect(json, JsonToken.START_OBJECT, "an envelope");
        @Nullable Object[] before = null;
        @Nullable Object[] after = null;
        Origin origin = null;
        String operation = "";
        long nanos = 0;
        while (Json.nextMember(json)) {
            switch (json.currentName()) {
                case "before" -> before = reader.read(json, false);
                case "after" -> after = reader.read(json, hasUnsent);
                case "source" -> origin = origins.read(json);
                case "op" -> operation = Json.text(json);
                case "ts_ms" -> nanos = Math.max(nanos, Json.numberOrZero(json) * 1_000_000);
                case "ts_us" -> nanos = Math.max(nanos, Json.numberOrZero(json) * 1_000);
                case "ts_ns" -> nanos = Math.max(nanos, Json.numberOrZero(json));
                default -> json.skipChildren();
            }
        }
        Kind kind = switch (operation) {
            case "c", "r" -> Kind.INSERT;
            case "u" -> Kind.UPDATE;
            case "d" -> Kind.DELETE;
            case "t" -> Kind.TRUNCATE;
            default -> throw Unreadable.malformed("its operation is none of c, r, u, d and t");
        };
        if (origin == null || (after == null && (kind == Kind.INSERT || kind == Kind.UPDATE))) {
            throw Unreadable.malformed("it lacks its source or its new row");
        }
        return new Envelope(kind, layout, before, after, origin, nanos);
    }
}
