package millrace.app.file;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The JSON Schema of the replication file, made from the keys by which it is read. */
public final class FileSchema {
    private final Map<String, Object> definitions = new TreeMap<>();

    private FileSchema() {}

    public static String json() throws IOException {
        FileSchema parts = new FileSchema();
        Map<String, Object> schema = new LinkedHashMap<>();
        schema.put("$schema", "http://json-schema.org/draft-07/schema#");
        schema.put("title", "A Millrace replication file");
        schema.putAll(parts.resolved(ReplicationFile.FORM.schema()));
        schema.put("definitions", parts.definitions);
        return JSON.std.with(JSON.Feature.PRETTY_PRINT_OUTPUT).asString(schema);
    }

    /** Sorted, so that the text is the same each time. */
    private Map<String, Object> resolved(Map<?, ?> schema) {
        Map<String, Object> sorted = new TreeMap<>();
        schema.forEach((keyword, value) -> sorted.put(String.valueOf(keyword), resolvedPart(value)));
        return sorted;
    }

    private Object resolvedPart(Object part) {
        if (part instanceof Form.Definition definition) {
            definitions.put(definition.name(), resolved(definition.schema()));
            return Map.of("$ref", "#/definitions/" + definition.name());
        }
        if (part instanceof List<?> list) {
            return list.stream().map(this::resolvedPart).toList();
        }
        return part instanceof Map<?, ?> map ? resolved(map) : part;
    }
}
