package millrace.engine.script;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Iterator;
import millrace.api.data.Bytes;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.TableKind;
import millrace.api.spool.Spool;
import org.jspecify.annotations.Nullable;

/**
 * What the execute events have made of the changes that are not committed yet. When the log gives those again, after a lost connection
 * or in another round, they are written as the scripts left them, and get only the events that they have not had.
 *
 * <p>It has an entry for each change, in the order of writing, which is the log's. An entry is used only for the very same change, by
 * a digest of all its bytes, so the worst that a different replay can bring is an event that comes again. It lasts for one run.
 */
public final class Journal implements AutoCloseable {
    private static final int MEMORY_BYTES = 512 << 10;

    /** The changes since the last commit. */
    private Spool written = new Spool(MEMORY_BYTES);

    /** Those that the log has yet to give again. */
    private Spool former = new Spool(MEMORY_BYTES);

    private Iterator<Row> owed = Collections.emptyIterator();
    private boolean isEmpty = true;

    /** The end of a commit that was sent, and never answered. */
    private @Nullable Position inDoubt;

    /**
     * How far one change has come.
     *
     * @param change as the scripts left it
     * @param refusals how many times they have been told of one
     */
    record Entry(RowChange change, Stage stage, int refusals) {}

    /** A change's next event, or why it has none. */
    enum Stage {
        UNSEEN,
        /** It has had {@code onBeforeExecute}. */
        READY,
        /** The scripts have left its refusal to {@code on-error}. */
        GIVEN_UP,
        ABORTED,
        DONE
    }

    /** Comes before the log is followed from a position that the target has stored. */
    public synchronized void rewind(Position stored) {
        if (inDoubt != null && stored.covers(inDoubt)) {
            committed();
        }
        inDoubt = null;
        owed.forEachRemaining(written::add);
        former.close();
        former = written;
        owed = former.endRun().iterator();
        written = new Spool(MEMORY_BYTES);
        isEmpty = true;
    }

    /** Takes the changes in their order. Entries of other tables are passed over, since such a table has been reloaded meanwhile. */
    synchronized Entry recall(RowChange given) {
        while (isFromLog(given) && owed.hasNext()) {
            Row row = owed.next();
            ByteBuffer entry = ByteBuffer.wrap(row.bytes(), row.start(), row.size());
            if (entry.getInt() == given.table().name().hashCode()) {
                return entry.getLong() == digest(given) ? read(entry, given) : unseen(given);
            }
        }
        return unseen(given);
    }

    /** An aggregate's rows are made anew for each commit, wherever that falls. */
    private static boolean isFromLog(RowChange change) {
        return !(change.table().kind() instanceof TableKind.Aggregate);
    }

    static Entry unseen(RowChange given) {
        return new Entry(given, Stage.UNSEEN, 0);
    }

    /** Takes each change that {@link #recall} was asked for, in the same order. */
    @SuppressWarnings({"ReferenceEquality", "EnumOrdinal"
    }) // most changes are left as they are; no entry outlives the process
    synchronized void note(RowChange given, Entry entry) {
        if (!isFromLog(given)) {
            return;
        }
        Bytes bytes = new Bytes(64);
        bytes.writeInt(given.table().name().hashCode());
        bytes.writeLong(digest(given));
        bytes.writeByte(entry.stage().ordinal());
        bytes.writeInt(entry.refusals());
        if (entry.change() != given) {
            write(entry.change().before(), bytes);
            write(entry.change().after(), bytes);
        }
        written.add(new Row(bytes.array(), 0, bytes.size()));
        isEmpty = false;
    }

    /** Runs the commit of all that has been noted. */
    void commit(Position end, Runnable commit) {
        synchronized (this) {
            inDoubt = end;
        }
        commit.run();
        committed();
    }

    private synchronized void committed() {
        inDoubt = null;
        if (!isEmpty) {
            written.close();
            written = new Spool(MEMORY_BYTES);
            isEmpty = true;
        }
    }

    @SuppressWarnings("EnumOrdinal")
    private static Entry read(ByteBuffer entry, RowChange given) {
        Stage stage = Stage.values()[entry.get()];
        int refusals = entry.getInt();
        RowChange change = entry.hasRemaining()
                ? new RowChange(given.table(), given.operation(), image(entry), image(entry), given.transaction())
                : given;
        return new Entry(change, stage, refusals);
    }

    private static void write(@Nullable Row image, Bytes bytes) {
        bytes.writeInt(image == null ? Row.NULL : image.size());
        if (image != null) {
            bytes.write(image.bytes(), image.start(), image.size());
        }
    }

    private static @Nullable Row image(ByteBuffer entry) {
        int size = entry.getInt();
        if (size == Row.NULL) {
            return null;
        }
        byte[] image = new byte[size];
        entry.get(image);
        return new Row(image, 0, size);
    }

    private static long digest(RowChange change) {
        HashStream64 digest = Hashing.komihash5_0()
                .hashStream()
                .putString(change.table().name().name())
                .putLong(change.transaction().id())
                .putLong(change.transaction().commitEpochMicros());
        for (Row image : new @Nullable Row[] {change.before(), change.after()}) {
            digest.putInt(image == null ? Row.NULL : image.size());
            if (image != null) {
                digest.putBytes(image.bytes(), image.start(), image.size());
            }
        }
        return digest.getAsLong();
    }

    @Override
    public synchronized void close() {
        written.close();
        former.close();
    }
}
