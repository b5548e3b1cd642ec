package millrace.app.file;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The keys of one map in the replication file, in lower case and with hyphens. */
record Section(Map<String, Entry> entries) {
    /** Empty if the key is missing or has no value. */
    Optional<Entry> entry(Key<?> key) {
        return Optional.ofNullable(entries.get(key.name())).filter(entry -> !entry.isEmpty());
    }

    <T> Optional<T> get(Key<T> key) {
        return entry(key).map(key.form().reader());
    }

    /** The same for a key whose missing value could mean two things, which is an error with this hint. */
    <T> Optional<T> getFilled(Key<T> key, String hint) {
        Entry entry = entries.get(key.name());
        if (entry != null && entry.isEmpty()) {
            throw entry.wrong(entry.label() + " has no value; " + hint);
        }
        return get(key);
    }

    /** These keys, and those of another section that it lacks. */
    Section over(Section other) {
        Map<String, Entry> merged = new HashMap<>(other.entries);
        merged.putAll(entries);
        return new Section(merged);
    }

    /** Fails at the first of these keys that is there. */
    void refuse(List<Key<?>> keys, String because) {
        for (Key<?> key : keys) {
            Entry entry = entries.get(key.name());
            if (entry != null) {
                throw entry.wrong("`" + key.name() + "` " + because);
            }
        }
    }
}
