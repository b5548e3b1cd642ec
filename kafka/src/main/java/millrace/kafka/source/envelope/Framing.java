package millrace.kafka.source.envelope;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the schema and the payload in one topic's keys or values. A schema is most of a record and seldom changes, so the last one is
 * recognised by its bytes and not parsed again.
 *
 * @param <T> what is made of a schema
 */
final class Framing<T> {
    private final Function<Schema, T> meaning;

    /** All that came before the last payload, if its schema did. */
    private byte @Nullable [] head;

    private @Nullable T current;

    Framing(Function<Schema, T> meaning) {
        this.meaning = meaning;
    }

    /** Returns where the payload starts, or -1 if there is neither a payload nor a schema. */
    int open(byte[] record) throws IOException {
        byte[] known = head;
        if (known != null
                && record.length > known.length
                && Arrays.equals(known, 0, known.length, record, 0, known.length)) {
            return known.length;
        }
        head = null;
        try (JsonParser json = Json.at(record, 0)) {
            return scan(json, record);
        }
    }

    /** Of the record that was opened last. */
    T schema() {
        return requireNonNull(current);
    }

    private int scan(JsonParser json, byte[] record) throws IOException {
        Json.expect(json, JsonToken.START_OBJECT, "a JSON object");
        Schema schema = null;
        int payload = -1;
        boolean schemaFirst = false;
        while (Json.nextMember(json)) {
            if (json.currentName().equals("schema") && json.hasToken(JsonToken.START_OBJECT)) {
                schema = Schema.read(json);
            } else if (json.currentName().equals("payload")) {
                payload = (int) json.currentTokenLocation().getByteOffset();
                schemaFirst = schema != null;
            }
            json.skipChildren();
        }
        if (payload >= 0 && schema == null && record[payload] == 'n') {
            return -1;
        }
        if (payload < 0 || schema == null) {
            throw Unreadable.malformed("it is JSON without a schema and a payload");
        }
        current = meaning.apply(schema);
        head = schemaFirst ? Arrays.copyOf(record, payload) : null;
        return payload;
    }
}
