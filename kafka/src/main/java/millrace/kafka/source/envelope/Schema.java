package millrace.kafka.source.envelope;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A Connect schema, as the JSON converter writes it. What it does not say is empty. */
final class Schema {
    private static final String OF_SOURCE = "__debezium.source.column.";

    String type = "";

    /** Its logical type. */
    String name = "";

    /** Its name within the struct that has it. */
    String field = "";

    boolean optional;

    /** As JSON. */
    @Nullable
    String defaultValue;

    @Nullable
    Schema items;

    final List<Schema> fields = new ArrayList<>();
    private final Map<String, String> parameters = new HashMap<>();

    static Schema read(JsonParser json) throws IOException {
        Json.expect(json, JsonToken.START_OBJECT, "a schema");
        Schema schema = new Schema();
        while (Json.nextMember(json)) {
            if (!json.hasToken(JsonToken.VALUE_NULL)) {
                schema.readMember(json);
            }
        }
        return schema;
    }

    private void readMember(JsonParser json) throws IOException {
        switch (json.currentName()) {
            case "type" -> type = Json.text(json);
            case "name" -> name = Json.text(json);
            case "field" -> field = Json.text(json);
            case "optional" -> optional = json.getBooleanValue();
            case "default" -> defaultValue = Json.copy(json);
            case "items" -> items = read(json);
            case "fields" -> {
                Json.expect(json, JsonToken.START_ARRAY, "a list of fields");
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    fields.add(read(json));
                }
            }
            case "parameters" -> {
                Json.expect(json, JsonToken.START_OBJECT, "a schema's parameters");
                while (Json.nextMember(json)) {
                    parameters.put(json.currentName(), Json.text(json));
                }
            }
            default -> json.skipChildren();
        }
    }

    Optional<Schema> field(String wanted) {
        return fields.stream().filter(each -> each.field.equals(wanted)).findFirst();
    }

    String parameter(String wanted) {
        return parameters.getOrDefault(wanted, "");
    }

    int number(String parameter, int otherwise) {
        String text = parameters.get(parameter);
        return text == null ? otherwise : Integer.parseInt(text);
    }

    /** The column's type at the source in lower case, if the producer passes that on. */
    String sourceType() {
        return parameter(OF_SOURCE + "type").toLowerCase(Locale.ROOT);
    }

    int sourceLength() {
        return number(OF_SOURCE + "length", 0);
    }
}
