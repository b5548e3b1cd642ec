package millrace.engine.sync;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.source.ChangeStream;
import millrace.api.source.Source;
import org.jspecify.annotations.Nullable;

/** A side's log without the changes that one replication has made there. Their marks stay. */
final class MarkedStream implements ChangeStream.Filter {
    private static final int ID = 0;
    private static final int TURN = 1;
    private static final int SEEN = 2;
    private static final int NOTE = 3;

    private final ChangeStream stream;
    private final Table marks;
    private final String id;
    private boolean own;

    /**
     * A change to some replication's mark.
     *
     * @param own whether that is this one
     * @param seen empty if it says nothing of that
     */
    record Mark(RowChange change, boolean own, String seen, Note note) {}

    MarkedStream(ChangeStream stream, Table marks, String id) {
        this.stream = stream;
        this.marks = marks;
        this.id = id;
        stream.reportEagerly();
    }

    @Override
    public ChangeStream inner() {
        return stream;
    }

    @Override
    public @Nullable Event next() {
        Event event = stream.next();
        if (event instanceof Commit) {
            own = false;
        } else if (event instanceof RowChange change && change.table().equals(marks)) {
            if (!own && change.after() != null && isOwn(change)) {
                own = true;
                stream.skipUntilCommit(marks);
            }
        } else {
            // A stream may have decoded some before it was told to skip.
            while (own && event != null && !(event instanceof Commit) && !isMark(event)) {
                event = stream.next();
            }
            own &= !(event instanceof Commit);
        }
        return event;
    }

    boolean isMark(Event event) {
        return event instanceof RowChange change && change.table().equals(marks);
    }

    /** Reads an event that {@link #isMark}. Any thread may call this. */
    Mark read(RowChange change) {
        Row row = change.after();
        return row == null
                ? new Mark(change, false, "", Note.NONE)
                : new Mark(change, isOwn(change), text(row, SEEN), Note.parse(text(row, NOTE)));
    }

    /** Whether queries see the mark's transaction, which is in the log a moment before they do. */
    boolean isVisible(Mark mark, Source source) {
        Row now = source.fetch(marks, mark.change().newRow());
        return now == null || turn(now) >= turn(mark.change().newRow());
    }

    private long turn(Row row) {
        return ((Number) requireNonNull(marks.value(row, TURN))).longValue();
    }

    private boolean isOwn(RowChange change) {
        return text(change.newRow(), ID).equals(id);
    }

    private String text(Row row, int column) {
        return (String) requireNonNullElse(marks.value(row, column), "");
    }
}
