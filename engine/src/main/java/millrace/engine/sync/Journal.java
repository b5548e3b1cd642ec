package millrace.engine.sync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bytes;
import millrace.api.data.Operation;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Transaction;
import millrace.engine.threads.Threads;
import org.jspecify.annotations.Nullable;

/**
 * What goes from the hub to the branch, from the oldest position that one of the branch's unsettled changes may have seen. The hub's
 * Reader appends to it, and the {@link Ascent} reads and prunes it. It has no index: each window of the branch's changes scans it, and
 * when the two sides are level it is nearly empty.
 */
final class Journal implements AutoCloseable {
    private static final int CHUNK_BYTES = 256 << 10;
    private static final long MEMORY_BYTES = 16 << 20;

    private static final byte TRANSACTION = 'X';
    private static final byte TIMES = 'T';
    private static final List<Kind> KINDS = List.of(Kind.values());

    /** What is done to a row at the branch. */
    enum Kind {
        /** A change that was not this branch's. */
        CHANGE,
        /** The row is sent again, as the hub has it. */
        RESEND,
        /** It was to be, but the branch has a newer change to it that is about to be settled. */
        WITHHELD,
        /** The table is truncated. It has no rows. */
        TRUNCATION
    }

    /** Takes entries in the log's order. Their rows last only until it returns. */
    @FunctionalInterface
    interface Visitor {
        void visit(Kind kind, Pair pair, @Nullable Row before, @Nullable Row after);
    }

    private record Chunk(Shelf.Item bytes, Position last) {}

    private final List<Pair> pairs;
    private final Map<Pair, Integer> numbers = new HashMap<>();
    private final Function<String, Position> positions;
    private final Shelf shelf = new Shelf(MEMORY_BYTES);
    private final NavigableMap<Long, Chunk> sealed = new TreeMap<>();
    private final Bytes open = new Bytes(CHUNK_BYTES);
    private long openNumber;
    private Transaction transaction = Transaction.NONE;
    private Position reached;
    private long activity;
    private boolean closed;

    Journal(List<Pair> pairs, Function<String, Position> positions, Position from) {
        this.pairs = pairs;
        this.positions = positions;
        this.reached = from;
        pairs.forEach(pair -> numbers.put(pair, numbers.size()));
    }

    synchronized void add(Kind kind, Pair pair, @Nullable Row before, @Nullable Row after, Transaction of) {
        enter(of);
        open.writeByte(KINDS.indexOf(kind));
        open.writeInt(requireNonNull(numbers.get(pair)));
        write(before);
        write(after);
        activity++;
        if (open.size() >= CHUNK_BYTES) {
            sealed.put(openNumber++, new Chunk(shelf.put(open.array(), open.size()), requireNonNull(of.end())));
            open.clear();
        }
    }

    /** The transaction's later changes were first committed at these times. */
    synchronized void add(Note.Times times, Transaction of) {
        enter(of);
        open.writeByte(TIMES);
        open.writeCell(Note.print(times).getBytes(UTF_8));
    }

    @SuppressWarnings("ReferenceEquality") // A transaction's changes share one instance.
    private void enter(Transaction next) {
        if (next != transaction) {
            transaction = next;
            open.writeByte(TRANSACTION);
            open.writeLong(next.id());
            open.writeLong(next.commitEpochMicros());
            open.writeCell(String.valueOf(next.end()).getBytes(UTF_8));
        }
    }

    private void write(@Nullable Row row) {
        open.writeInt(row == null ? Row.NULL : row.size());
        if (row != null) {
            open.write(row.bytes(), row.start(), row.size());
        }
    }

    /** Says that it has all of the log up to here. */
    synchronized void reach(Position position) {
        reached = position;
        activity++;
        notifyAll();
    }

    synchronized Position reached() {
        return reached;
    }

    /** Whether it has yet to get to this position, and holds less than so much. */
    synchronized boolean isFilling(Position until, long mostBytes) {
        return !closed && !reached.covers(until) && (long) sealed.size() * CHUNK_BYTES < mostBytes;
    }

    /** Returns false if the hub's Reader stood still for this long before it got there. */
    synchronized boolean await(Position position, Duration patience) {
        long seen = activity;
        long since = System.nanoTime();
        while (!reached.covers(position)) {
            if (closed) {
                throw ReplicationException.retry("the source's log is no longer read");
            }
            if (seen != activity) {
                seen = activity;
                since = System.nanoTime();
            } else if (System.nanoTime() - since > patience.toNanos()) {
                return false;
            }
            Threads.await(() -> {
                wait(100);
                return true;
            });
        }
        return true;
    }

    /** Forgets what the branch had by this position. No cursor may be used afterwards. */
    synchronized void prune(Position seen) {
        while (!sealed.isEmpty() && seen.covers(sealed.firstEntry().getValue().last())) {
            sealed.pollFirstEntry().getValue().bytes().discard();
        }
        Position last = transaction.end();
        if (last != null && seen.covers(last)) {
            open.clear();
        }
    }

    /** One that stands before the oldest entry. */
    synchronized Cursor cursor() {
        return new Cursor(sealed.isEmpty() ? openNumber : sealed.firstKey());
    }

    /** Ends each wait. */
    synchronized void end() {
        closed = true;
        notifyAll();
    }

    @Override
    public synchronized void close() {
        end();
        shelf.close();
    }

    /** A place in the journal. */
    final class Cursor {
        private long number;
        private int offset;
        private long id;
        private long micros;

        /** Null in the rest of a transaction whose start has been pruned. */
        private @Nullable String end;

        private @Nullable Position position;
        private Note.@Nullable Times times;
        private @Nullable ToLongFunction<RowKey> dates;

        private Cursor(long number) {
            this.number = number;
        }

        /** Visits the entries that it has not passed, up to the newest. */
        void advance(Visitor visitor) {
            long last;
            synchronized (Journal.this) {
                last = openNumber;
            }
            for (; number <= last; number++, offset = 0) {
                byte[] bytes;
                boolean isOpen;
                synchronized (Journal.this) {
                    isOpen = number == openNumber;
                    bytes = isOpen
                            ? Arrays.copyOf(open.array(), open.size())
                            : requireNonNull(sealed.get(number)).bytes().read();
                }
                while (offset < bytes.length) {
                    read(bytes, visitor);
                }
                if (isOpen) {
                    return;
                }
            }
        }

        private void read(byte[] bytes, Visitor visitor) {
            byte kind = bytes[offset++];
            if (kind == TRANSACTION) {
                id = Bytes.readLong(bytes, offset);
                micros = Bytes.readLong(bytes, offset + Long.BYTES);
                offset += 2 * Long.BYTES;
                end = text(bytes);
                position = null;
                times = null;
            } else if (kind == TIMES) {
                times = (Note.Times) Note.parse(text(bytes));
                dates = null;
            } else {
                Pair pair = pairs.get(Bytes.readInt(bytes, offset));
                offset += Integer.BYTES;
                Row before = row(bytes);
                Row after = row(bytes);
                if (end != null) {
                    visitor.visit(KINDS.get(kind), pair, before, after);
                }
            }
        }

        private @Nullable Row row(byte[] bytes) {
            int length = Bytes.readInt(bytes, offset);
            int start = offset + Integer.BYTES;
            offset = start + Math.max(length, 0);
            return length < 0 ? null : new Row(bytes, start, offset);
        }

        private String text(byte[] bytes) {
            Row text = requireNonNull(row(bytes));
            return new String(bytes, text.start(), text.size(), UTF_8);
        }

        /** That of the entry which is being visited. */
        Position position() {
            position = position != null ? position : positions.apply(requireNonNull(end));
            return position;
        }

        /** The entry that is being visited as a lasting change to one row, with the time of its first commit. */
        RowChange change(RowKey key, @Nullable Row before, @Nullable Row after) {
            return new RowChange(
                    key.pair().hub,
                    before == null ? Operation.INSERT : after == null ? Operation.DELETE : Operation.UPDATE,
                    copy(before),
                    copy(after),
                    transaction(key));
        }

        Transaction transaction(RowKey key) {
            if (times == null) {
                return new Transaction(id, micros, position());
            }
            dates = dates != null ? dates : times.index();
            return new Transaction(id, dates.applyAsLong(key), position());
        }

        private static @Nullable Row copy(@Nullable Row row) {
            return row == null ? null : row.copy();
        }
    }
}
