package millrace.kafka.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One of Connect's schemas, with its members in the order in which the JSON converter writes them. A key has to have the same bytes
 * from any producer, or it goes to another partition.
 */
record Schema(Map<String, Object> members) {
    private static final List<String> ORDER =
            List.of("type", "items", "fields", "optional", "name", "version", "doc", "parameters", "default", "field");

    static Schema of(String type) {
        return new Schema(Map.of("type", type, "optional", false));
    }

    /** A logical type. */
    static Schema of(String type, String name) {
        return of(type).with("name", name).with("version", 1);
    }

    static Schema struct(List<Schema> fields) {
        return of("struct").with("fields", fields.stream().map(Schema::members).toList());
    }

    Schema with(String member, Object value) {
        Map<String, Object> changed = new TreeMap<>(Comparator.comparingInt(ORDER::indexOf));
        changed.putAll(members);
        changed.put(member, value);
        return new Schema(changed);
    }

    Schema parameter(String name, Object value) {
        Map<Object, Object> parameters = new LinkedHashMap<>((Map<?, ?>) members.getOrDefault("parameters", Map.of()));
        parameters.put(name, value.toString());
        return with("parameters", parameters);
    }

    Schema optional() {
        return with("optional", true);
    }

    Schema field(String name) {
        return with("field", name);
    }

    /** All of a key or a value that comes before its payload. */
    byte[] preamble() {
        try {
            return ("{\"schema\":" + JSON.std.asString(members) + ",\"payload\":").getBytes(UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
