package millrace.postgres.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bytes;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.data.Transaction;
import millrace.api.data.Truncation;
import org.jspecify.annotations.Nullable;

/** Reads {@code pgoutput}'s messages, protocol version 1. A message that it does not know stops the run. */
final class PgoutputDecoder {
    static final long POSTGRES_EPOCH_MICROS = 946_684_800_000_000L;

    private final Relations relations;
    private final SameHistory history;
    private final TupleDecoder tuples = new TupleDecoder();
    private @Nullable Transaction transaction;

    /** If there is one, the open transaction's changes to other tables are left out. */
    private @Nullable Table kept;

    /** Where the open transaction's commit record starts. */
    private long commitOffset;

    /** Whether the open transaction is sent again, only to prove the history. */
    private boolean repeated;

    /** The position of the latest commit, or that of the start. */
    private Lsn latest;

    PgoutputDecoder(Relations relations, SameHistory history) {
        this.history = history;
        this.latest = history.position();
        this.relations = relations;
    }

    void skipUntilCommit(Table table) {
        kept = table;
    }

    SameHistory history() {
        return history;
    }

    /** The position at an offset up to which the server has sent every commit. */
    Lsn reach(long offset) {
        history.reaches(offset);
        return latest.movedTo(offset);
    }

    boolean inTransaction() {
        return transaction != null;
    }

    /** Reads the message that fills the array from this offset. Returns null if it holds no event for this replication. */
    @Nullable
    Event decode(byte[] message, int at) {
        try {
            return switch (message[at]) {
                case 'I' -> change(Operation.INSERT, message, at + 1);
                case 'U' -> change(Operation.UPDATE, message, at + 1);
                case 'D' -> change(Operation.DELETE, message, at + 1);
                case 'B' -> begin(message, at + 1);
                case 'C' -> commit(message, at + 1);
                case 'R' -> relation(ByteBuffer.wrap(message).position(at + 1));
                case 'T' ->
                    repeated ? null : truncation(ByteBuffer.wrap(message).position(at + 1));
                // A transaction's origin and a type's name: neither changes a row.
                case 'O', 'Y' -> null;
                default -> throw unreadable("a message of the type " + (char) message[at]);
            };
        } catch (IndexOutOfBoundsException | BufferUnderflowException e) {
            throw unreadable("a message that is cut short");
        }
    }

    static ReplicationException unreadable(String what) {
        return ReplicationException.stop(new Problem(
                null,
                "the source's log holds " + what + ", which Millrace cannot read",
                "report this, with the server's version"));
    }

    private @Nullable Event begin(byte[] message, int at) {
        commitOffset = Bytes.readLong(message, at);
        long micros = Bytes.readLong(message, at + Long.BYTES) + POSTGRES_EPOCH_MICROS;
        repeated = history.repeats(commitOffset, micros);
        transaction = new Transaction(
                Integer.toUnsignedLong(Bytes.readInt(message, at + 2 * Long.BYTES)), micros, new Lsn(commitOffset + 1));
        return null;
    }

    private @Nullable Commit commit(byte[] message, int at) {
        long micros = open().commitEpochMicros();
        latest = new Lsn(Bytes.readLong(message, at + 1 + Long.BYTES), commitOffset, micros);
        transaction = null;
        kept = null;
        return repeated ? null : new Commit(latest, micros);
    }

    private @Nullable RowChange change(Operation operation, byte[] message, int start) {
        int oid = Bytes.readInt(message, start);
        if (repeated || (kept != null && !relations.isOf(oid, commitOffset, kept))) {
            return null;
        }
        RelationMap relation = relations.toApply(oid, commitOffset, open().id());
        if (relation == null) {
            return null;
        }
        int at = start + Integer.BYTES;
        Row before = null;
        Row after = null;
        if (operation != Operation.INSERT && (message[at] == 'K' || message[at] == 'O')) {
            before = tuples.read(message, at + 1, relation, message[at] == 'K');
            at = tuples.end();
        }
        if (operation != Operation.DELETE && message[at] == 'N') {
            after = tuples.read(message, at + 1, relation, false);
            at = tuples.end();
            // A large key, or any large value under full identity, is sent in the old row alone.
            after = before == null || tuples.isWhole() ? after : after.filledFrom(before);
            requireNeeded(relation, after);
        }
        if (at != message.length || (operation == Operation.DELETE ? before : after) == null) {
            throw unreadable("a malformed change to " + relation.table());
        }
        for (int index = 0; index < relation.labels().size(); index++) {
            Labels labels = relation.labels().get(index);
            if ((before != null && !labels.cover(before)) || (after != null && !labels.cover(after))) {
                throw relations.unknownLabel(oid, commitOffset, open().id());
            }
        }
        return new RowChange(relation.table(), operation, before, after, open(), after != null && tuples.isWhole());
    }

    private static void requireNeeded(RelationMap relation, Row row) {
        for (int at = 0; at < relation.needed().size(); at++) {
            int column = relation.needed().get(at);
            if (row.length(row.cell(column)) == Row.ABSENT) {
                throw ReplicationException.stale(
                        relation.table().name(),
                        "the log leaves out a large value of "
                                + relation.table().columns().get(column).name()
                                + ", which a rewrite of the table may have changed");
            }
        }
    }

    private @Nullable Event relation(ByteBuffer message) {
        int oid = message.getInt();
        TableName name = new TableName(string(message), string(message));
        boolean fullIdentity = message.get() == 'f';
        List<RelationMap.LoggedColumn> columns = new ArrayList<>();
        for (int left = Short.toUnsignedInt(message.getShort()); left > 0; left--) {
            boolean identifies = (message.get() & 1) != 0;
            columns.add(new RelationMap.LoggedColumn(
                    string(message), Integer.toUnsignedLong(message.getInt()), message.getInt(), identifies));
        }
        relations.describe(oid, name, columns, fullIdentity);
        return null;
    }

    private @Nullable Truncation truncation(ByteBuffer message) {
        int count = message.getInt();
        message.get(); // CASCADE and RESTART IDENTITY: every table that was emptied is listed, and counters are not
        // copied
        List<Integer> oids = new ArrayList<>();
        for (; count > 0; count--) {
            oids.add(message.getInt());
        }
        List<Truncation.Emptied> tables = relations.emptied(oids, commitOffset, open().id());
        return tables.isEmpty() ? null : new Truncation(tables, open());
    }

    private Transaction open() {
        if (transaction == null) {
            throw unreadable("a message outside any transaction");
        }
        return transaction;
    }

    private static String string(ByteBuffer message) {
        int start = message.position();
        while (message.get() != 0) {
            // Runs to the terminator.
        }
        return UTF_8.decode(message.slice(start, message.position() - start - 1))
                .toString();
    }
}
