package millrace.engine.sync;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bytes;
import millrace.api.data.Portable;
import millrace.api.data.Row;
import millrace.api.data.TableName;
import millrace.api.data.ValueType;

/** What a mark tells those who read its log. Tables go by the hub's names. */
sealed interface Note {
    Note NONE = new None();

    /** The mark only says whose transaction it is. */
    record None() implements Note {}

    /** When the changes that follow were first committed: by their keys' hashes, and for all others. */
    record Times(Map<Long, Long> byKey, long usual) implements Note {
        long of(RowKey key) {
            return byKey.isEmpty() ? usual : byKey.getOrDefault(key.longHash(), usual);
        }
    }

    /** Rows that the branch may not have as the hub does. */
    record Resend(List<Named> rows) implements Note {}

    /** The same for a whole table. */
    record Reload(TableName table) implements Note {}

    /** A row by its key's values, which outlast the form of any cell. */
    record Named(TableName table, List<Object> key) {}

    /** A letter for its kind, and then its values as portable cells, in Base64. */
    static String print(Note note) {
        Bytes cells = new Bytes(64);
        char letter;
        if (note instanceof Times times) {
            letter = 'T';
            ByteBuffer pairs = ByteBuffer.allocate(times.byKey().size() * 2 * Long.BYTES);
            times.byKey().forEach((key, time) -> pairs.putLong(key).putLong(time));
            write(cells, List.of(times.usual(), pairs.array()));
        } else if (note instanceof Resend resend) {
            letter = 'R';
            for (Named row : resend.rows()) {
                write(
                        cells,
                        List.of(
                                row.table().schema(),
                                row.table().name(),
                                row.key().size()));
                write(cells, row.key());
            }
        } else if (note instanceof Reload reload) {
            letter = 'L';
            write(cells, List.of(reload.table().schema(), reload.table().name()));
        } else {
            return "";
        }
        return letter + Base64.getEncoder().encodeToString(cells.toArray());
    }

    static Note parse(String text) {
        if (text.isEmpty()) {
            return NONE;
        }
        try {
            Deque<Object> values = read(Base64.getDecoder().decode(text.substring(1)));
            return switch (text.charAt(0)) {
                case 'T' -> times((Long) values.remove(), ByteBuffer.wrap((byte[]) values.remove()));
                case 'R' -> resend(values);
                case 'L' -> new Reload(table(values));
                default -> throw new IllegalArgumentException("no such kind");
            };
        } catch (RuntimeException e) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "the log has a note in Millrace's table of marks that this Millrace cannot read",
                    "use the same Millrace for every branch, and let nothing else write to that table"));
        }
    }

    private static Times times(long usual, ByteBuffer pairs) {
        Map<Long, Long> byKey = new HashMap<>();
        while (pairs.hasRemaining()) {
            byKey.put(pairs.getLong(), pairs.getLong());
        }
        return new Times(byKey, usual);
    }

    private static Resend resend(Deque<Object> values) {
        List<Named> rows = new ArrayList<>();
        while (!values.isEmpty()) {
            TableName table = table(values);
            List<Object> key = new ArrayList<>();
            for (long left = (Long) values.remove(); left > 0; left--) {
                key.add(values.remove());
            }
            rows.add(new Named(table, key));
        }
        return new Resend(rows);
    }

    private static TableName table(Deque<Object> values) {
        return new TableName((String) values.remove(), (String) values.remove());
    }

    private static void write(Bytes cells, List<Object> values) {
        values.forEach(value -> Portable.write(cells, value));
    }

    private static Deque<Object> read(byte[] bytes) {
        Portable type = new Portable(ValueType.TEXT);
        Row cells = new Row(bytes, 0, bytes.length);
        Deque<Object> values = new ArrayDeque<>();
        for (int cell = 0; cell < bytes.length; cell = cells.next(cell)) {
            Objects.checkFromIndexSize(cell + Row.HEADER, cells.length(cell), bytes.length);
            values.add(type.read(bytes, cell + Row.HEADER, cells.length(cell)));
        }
        return values;
    }
}
