package millrace.engine.script;

import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import millrace.api.data.Position;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import org.jspecify.annotations.Nullable;

/**
 * What the execute events have made of the changes that are not committed yet. When the log gives those again, after a lost connection
 * or in another round, they are written as the scripts left them, and get only the events that they have not had.
 *
 * <p>It has an entry for each change, in the order of writing, which is the log's. An entry is used only for a {@link Recurrence} of its
 * change, so the worst that a different replay can bring is an event that comes again. It lasts for one run.
 */
public final class Journal implements AutoCloseable {
    /** The changes since the last commit: each as it was given, and then as it was left if that differs. */
    private ChangeSpool<Standing> written = new ChangeSpool<>();

    /** Those that the log has yet to give again. */
    private ChangeSpool<Standing> former = new ChangeSpool<>();

    private Iterator<ChangeSpool.Item<Standing>> owed = Collections.emptyIterator();
    private final Map<List<Table>, Recurrence> recurrences = new HashMap<>();

    /** The end of a commit that was sent, and never answered. */
    private @Nullable Position inDoubt;

    /**
     * How far one change has come.
     *
     * @param change as the scripts left it
     * @param refusals how many times they have been told of one
     */
    record Entry(RowChange change, Stage stage, int refusals) {}

    private record Standing(Stage stage, int refusals) {}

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
        owed.forEachRemaining(item -> written.add(item.label(), item.changes()));
        former.close();
        former = written;
        owed = former.iterator();
        written = new ChangeSpool<>();
        recurrences.clear();
    }

    /** Takes the changes in their order. Entries of other tables are passed over, since such a table has been reloaded meanwhile. */
    synchronized Entry recall(RowChange given) {
        while (isFromLog(given) && owed.hasNext()) {
            ChangeSpool.Item<Standing> item = owed.next();
            RowChange then = item.changes().get(0);
            if (then.table().name().equals(given.table().name())) {
                RowChange carried = recurrences
                        .computeIfAbsent(
                                List.of(then.table(), given.table()),
                                unused -> new Recurrence(then.table(), given.table()))
                        .carry(then, item.changes().get(item.changes().size() - 1), given);
                return carried == null || item.label().stage() == Stage.UNSEEN
                        ? unseen(given)
                        : new Entry(carried, item.label().stage(), item.label().refusals());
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
    @SuppressWarnings("ReferenceEquality") // most changes are left as they are
    synchronized void note(RowChange given, Entry entry) {
        if (isFromLog(given)) {
            written.add(
                    new Standing(entry.stage(), entry.refusals()),
                    entry.change() == given ? List.of(given) : List.of(given, entry.change()));
        }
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
        if (!written.isEmpty()) {
            written.close();
            written = new ChangeSpool<>();
        }
    }

    @Override
    public synchronized void close() {
        written.close();
        former.close();
    }
}
