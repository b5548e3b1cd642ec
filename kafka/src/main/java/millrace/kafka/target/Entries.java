package millrace.kafka.target;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.TableName;
import org.jspecify.annotations.Nullable;

/** Spells the keys and the values that an outlet keeps, as JSON. */
final class Entries {
    private Entries() {}

    static String key(String kind, TableName table) {
        return print(List.of(kind, table.schema(), table.name()));
    }

    /** The values of one kind, by their tables. */
    static <T> Map<TableName, T> ofKind(String kind, Map<String, String> entries, Function<String, T> reader) {
        Map<TableName, T> found = new TreeMap<>();
        entries.forEach((key, value) -> {
            if (key.startsWith("[\"" + kind + "\",")) {
                List<String> parts = read(() -> JSON.std.listOfFrom(String.class, key));
                found.put(new TableName(parts.get(1), parts.get(2)), reader.apply(value));
            }
        });
        return found;
    }

    /** From names and values in turn. One that is null is left out. */
    static String object(@Nullable Object... members) {
        Map<String, String> object = new LinkedHashMap<>();
        for (int at = 0; at < members.length; at += 2) {
            if (members[at + 1] != null) {
                object.put(String.valueOf(members[at]), String.valueOf(members[at + 1]));
            }
        }
        return print(object);
    }

    /** Empty for an entry that is not there. */
    static Map<String, String> members(@Nullable String object) {
        return object == null ? Map.of() : read(() -> JSON.std.mapOfFrom(String.class, object));
    }

    static String print(Object value) {
        return read(() -> JSON.std.asString(value));
    }

    private static <T> T read(Work<T> work) {
        try {
            return work.run();
        } catch (IOException e) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "the replication's state in Kafka holds a record that Millrace did not write",
                    "keep other producers from its topic, whose name starts with __millrace"));
        }
    }

    @FunctionalInterface
    private interface Work<T> {
        T run() throws IOException;
    }
}
