package millrace.app.file;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The keys of one map in the replication file, in lower case and with hyphens. */
record Section(Map<String, Entry> entries) {
    /** Empty if the key is missing or has no value. */
    <T> Optional<T> get(String key, Function<Entry, T> reader) {
        return Optional.ofNullable(entries.get(key))
                .filter(entry -> !entry.isEmpty())
                .map(reader);
    }

    /** The same for a key whose missing value could mean two things, which is an error with this hint. */
    <T> Optional<T> getFilled(String key, Function<Entry, T> reader, String hint) {
        Entry entry = entries.get(key);
        if (entry != null && entry.isEmpty()) {
            throw entry.wrong(entry.label() + " has no value; " + hint);
        }
        return get(key, reader);
    }

    /** These keys, and those of another section that it lacks. */
    Section over(Section other) {
        Map<String, Entry> merged = new HashMap<>(other.entries);
        merged.putAll(entries);
        return new Section(merged);
    }

    /** Fails at the first of these keys that is there. */
    void refuse(List<String> keys, String because) {
        for (String key : keys) {
            Entry entry = entries.get(key);
            if (entry != null) {
                throw entry.wrong("`" + key + "` " + because);
            }
        }
    }
}
