package millrace.kafka.envelope;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads an array as PostgreSQL prints it. */
final class ArrayText {
    private ArrayText() {}

    /** Null unless it has one dimension that starts at 1, which is all that Connect's arrays can hold. */
    static @Nullable List<@Nullable String> elements(String text) {
        int end = text.length() - 1;
        if (!text.startsWith("{") || !text.endsWith("}") || text.startsWith("{{")) {
            return null;
        }
        List<@Nullable String> elements = new ArrayList<>();
        for (int at = 1; at < end; at++) {
            StringBuilder element = new StringBuilder();
            boolean quoted = text.charAt(at) == '"';
            for (boolean inQuotes = false; at < end && (inQuotes || text.charAt(at) != ','); at++) {
                if (text.charAt(at) == '"') {
                    inQuotes = !inQuotes;
                } else {
                    element.append(text.charAt(text.charAt(at) == '\\' ? ++at : at));
                }
            }
            elements.add(!quoted && "NULL".contentEquals(element) ? null : element.toString());
        }
        return elements;
    }
}
