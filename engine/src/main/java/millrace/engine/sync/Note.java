package millrace.engine.sync;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bytes;
import millrace.api.data.Portable;
import millrace.api.data.Row;
import millrace.api.data.TableName;
import millrace.api.data.Transaction;
import millrace.api.data.ValueType;

/** What a mark tells those who read its log. Tables go by the hub's names. */
sealed interface Note {
    Note NONE = new None();

    /** The mark only says whose transaction it is. */
    record None() implements Note {}

    /** When the changes that follow were first committed: {@code pairs} of a key's hash and a time, the last of which holds, and for all others. */
    record Times(LongBuffer pairs, long usual) implements Note {
        static Times all(long micros) {
            return new Times(LongBuffer.allocate(0), micros);
        }

        ToLongFunction<RowKey> index() {
            Map<Long, Long> byKey = new HashMap<>();
            for (int at = 0; at + 1 < pairs.limit(); at += 2) {
                byKey.put(pairs.get(at), pairs.get(at + 1));
            }
            return key -> byKey.isEmpty() ? usual : byKey.getOrDefault(key.longHash(), usual);
        }
    }

    /** Gathers {@link Times}. */
    final class Dates {
        private final Bytes pairs = new Bytes(64);
        private long earliest = Long.MAX_VALUE;
        private long latest;

        void add(RowKey key, Transaction transaction) {
            pairs.writeLong(key.longHash());
            pairs.writeLong(transaction.commitEpochMicros());
            earliest = Math.min(earliest, transaction.commitEpochMicros());
            latest = Math.max(latest, transaction.commitEpochMicros());
        }

        Times times() {
            return earliest >= latest
                    ? Times.all(latest)
                    : new Times(ByteBuffer.wrap(pairs.array(), 0, pairs.size()).asLongBuffer(), latest);
        }
    }

    /** Rows that the branch may not have as the hub does. */
    record Resend(List<Named> rows) implements Note {}

    /** The same for a whole table. */
    record Reload(TableName table) implements Note {}

    /** Rows that the hub keeps in another form than the branch gave, and a digest of the table's columns. See {@link Respelling}. */
    record Respell(long columns, List<Respelled> rows) implements Note {}

    /** A row, with a digest of each side's values. */
    record Respelled(Named row, long given, long stored) {}

    /** A row by its key's values, which outlast the form of any cell. */
    record Named(TableName table, List<Object> key) {}

    /** A letter for its kind, and then its values as portable cells, in Base64. */
    static String print(Note note) {
        Bytes cells = new Bytes(64);
        char letter;
        if (note instanceof Times times) {
            letter = 'T';
            ByteBuffer pairs = ByteBuffer.allocate(times.pairs().limit() * Long.BYTES);
            pairs.asLongBuffer().put(times.pairs().duplicate());
            write(cells, List.of(times.usual(), pairs.array()));
        } else if (note instanceof Resend resend) {
            letter = 'R';
            resend.rows().forEach(row -> write(cells, row));
        } else if (note instanceof Respell respell) {
            letter = 'S';
            write(cells, List.of(respell.columns()));
            for (Respelled row : respell.rows()) {
                write(cells, row.row());
                write(cells, List.of(row.given(), row.stored()));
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
                case 'T' ->
                    new Times(ByteBuffer.wrap((byte[]) values.removeLast()).asLongBuffer(), (Long) values.remove());
                case 'S' -> respell(values);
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

    private static Resend resend(Deque<Object> values) {
        List<Named> rows = new ArrayList<>();
        while (!values.isEmpty()) {
            rows.add(named(values));
        }
        return new Resend(rows);
    }

    private static Respell respell(Deque<Object> values) {
        Respell note = new Respell((Long) values.remove(), new ArrayList<>());
        while (!values.isEmpty()) {
            note.rows().add(new Respelled(named(values), (Long) values.remove(), (Long) values.remove()));
        }
        return note;
    }

    private static Named named(Deque<Object> values) {
        TableName table = table(values);
        List<Object> key = new ArrayList<>();
        for (long left = (Long) values.remove(); left > 0; left--) {
            key.add(values.remove());
        }
        return new Named(table, key);
    }

    private static void write(Bytes cells, Named row) {
        write(cells, List.of(row.table().schema(), row.table().name(), row.key().size()));
        write(cells, row.key());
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
