package millrace.engine.script;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import millrace.api.data.Bytes;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Transaction;
import millrace.api.spool.Spool;
import org.jspecify.annotations.Nullable;

/**
 * Lists of changes in bounded memory, which can be read any number of times. They come back with no position.
 *
 * @param <L> says what a list is. Only those that differ take memory.
 */
final class ChangeSpool<L> implements Iterable<ChangeSpool.Item<L>>, AutoCloseable {
    private static final int MEMORY_BYTES = 512 << 10;

    private final Spool spool = new Spool(MEMORY_BYTES);
    private final Numbered<L> labels = new Numbered<>();
    private final Numbered<Kind> kinds = new Numbered<>();

    record Item<L>(L label, List<RowChange> changes) {}

    private record Kind(Table table, Operation operation) {}

    void add(L label, List<RowChange> changes) {
        Bytes bytes = new Bytes(128);
        bytes.writeInt(labels.numberOf(label));
        for (RowChange change : changes) {
            bytes.writeInt(kinds.numberOf(new Kind(change.table(), change.operation())));
            bytes.writeLong(change.transaction().id());
            bytes.writeLong(change.transaction().commitEpochMicros());
            bytes.writeLong(change.transaction().witness());
            write(change.before(), bytes);
            write(change.after(), bytes);
        }
        spool.add(bytes.asRow());
    }

    boolean isEmpty() {
        return labels.values.isEmpty();
    }

    @Override
    public Iterator<Item<L>> iterator() {
        return StreamSupport.stream(spool.all().spliterator(), false)
                .map(this::read)
                .iterator();
    }

    private Item<L> read(Row stored) {
        ByteBuffer bytes = ByteBuffer.wrap(stored.bytes(), stored.start(), stored.size());
        Item<L> item = new Item<>(labels.values.get(bytes.getInt()), new ArrayList<>());
        while (bytes.hasRemaining()) {
            Kind kind = kinds.values.get(bytes.getInt());
            Transaction transaction = new Transaction(bytes.getLong(), bytes.getLong(), null, bytes.getLong());
            item.changes().add(new RowChange(kind.table(), kind.operation(), image(bytes), image(bytes), transaction));
        }
        return item;
    }

    private static void write(@Nullable Row image, Bytes bytes) {
        bytes.writeInt(image == null ? Row.NULL : image.size());
        if (image != null) {
            bytes.write(image.bytes(), image.start(), image.size());
        }
    }

    private static @Nullable Row image(ByteBuffer bytes) {
        int size = bytes.getInt();
        if (size == Row.NULL) {
            return null;
        }
        byte[] image = new byte[size];
        bytes.get(image);
        return new Row(image, 0, size);
    }

    @Override
    public void close() {
        spool.close();
    }

    private static final class Numbered<T> {
        final List<T> values = new ArrayList<>();
        private final Map<T, Integer> numbers = new HashMap<>();

        int numberOf(T value) {
            return numbers.computeIfAbsent(value, unused -> {
                values.add(value);
                return values.size() - 1;
            });
        }
    }
}
