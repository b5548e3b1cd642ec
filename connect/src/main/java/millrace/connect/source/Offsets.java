package millrace.connect.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/**
 * The replication's state as Connect's offsets: each entry is a source partition, and one more lists them. Connect stores an offset only
 * with a record, so each change to an entry is also one in a topic that nobody needs to read. Rows carry no offset that matters, since a
 * worker stores those of an aborted transaction too.
 */
final class Offsets {
    private static final String ENTRY = "entry";
    private static final String VALUE = "value";
    private static final String INDEX = "index";
    private static final Map<String, String> OF_ROWS = Map.of(ENTRY, "rows");

    /** What commands would leave for the owner. None reaches a connector, so they need not last. */
    final Map<String, String> notes = new ConcurrentHashMap<>();

    private final OffsetStorageReader reader;
    private final String topic;
    private @Nullable Map<String, String> entries;

    Offsets(OffsetStorageReader reader, SourceSettings settings) {
        this.reader = reader;
        this.topic = "__millrace-connect." + settings.topicPrefix();
    }

    /** Only this task commits while it lives, so it reads them once. */
    synchronized Map<String, String> entries() {
        if (entries == null) {
            Map<String, Object> index = requireNonNullElse(reader.offset(Map.of(ENTRY, INDEX)), Map.of());
            Map<String, String> stored = new ConcurrentHashMap<>();
            reader.offsets(index.keySet().stream()
                            .map(key -> Map.of(ENTRY, key))
                            .toList())
                    .forEach((partition, offset) ->
                            stored.put(partition.get(ENTRY), (String) requireNonNull(offset.get(VALUE))));
            entries = stored;
        }
        return entries;
    }

    Passing row(ProducerRecord<byte[], byte[]> record) {
        return new Passing(Passing.Role.ROW, OF_ROWS, OF_ROWS, record);
    }

    Passing end(Passing.Role role) {
        return carrier(role, OF_ROWS, OF_ROWS);
    }

    /** The records that store these changes. */
    List<Passing> carriers(Map<String, @Nullable String> changes) {
        List<Passing> records = new ArrayList<>();
        Map<String, String> index = new HashMap<>();
        changes.forEach((key, value) -> records.add(
                carrier(Passing.Role.ENTRY, Map.of(ENTRY, key), value == null ? null : Map.of(VALUE, value))));
        if (changes.entrySet().stream()
                .anyMatch(change -> entries().containsKey(change.getKey()) == (change.getValue() == null))) {
            entries().keySet().forEach(key -> index.put(key, ""));
            changes.forEach((key, value) -> index.compute(key, (same, former) -> value == null ? null : ""));
            records.add(carrier(Passing.Role.ENTRY, Map.of(ENTRY, INDEX), index));
        }
        return records;
    }

    private Passing carrier(Passing.Role role, Map<String, String> partition, @Nullable Map<String, String> offset) {
        byte[] key = requireNonNull(partition.get(ENTRY)).getBytes(UTF_8);
        return new Passing(role, partition, offset, new ProducerRecord<>(topic, key, new byte[0]));
    }
}
