package millrace.engine.kind;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Derivation;
import millrace.api.data.Edit;
import millrace.api.data.Event;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.source.Definition;
import millrace.api.source.Source;
import org.jspecify.annotations.Nullable;

/** One mapping of a source's table: the table that it shows, and how its rows are made. */
abstract class Form implements Derivation {
    final Table base;
    private final TableKind kind;

    Form(TableKind kind, Table base) {
        this.kind = kind;
        this.base = base;
    }

    abstract Table table();

    @Override
    public TableKind kind() {
        return kind;
    }

    @Override
    public Table base() {
        return base;
    }

    @Override
    public List<Integer> key() {
        return base().keyInOrder();
    }

    /** The edits to its table that those to its base come to. */
    abstract List<Edit> edits(List<Edit> ofBase);

    /** The indexes that its table gets. */
    abstract List<Definition.Index> indexes(List<Definition.Index> ofBase);

    /** Gives what a part of the base comes to. {@code part} hands over that part's rows, and says whether they are whole. */
    abstract boolean load(Predicate<Consumer<Row>> part, Stamp stamp, Consumer<Row> rows);

    /** Rewrites a change. One thread calls it. */
    abstract void rewrite(RowChange change, Stamp stamp, long intent, Consumer<Event> events);

    /** Its row with the values that the source has now for one of its own. Null if it should have none. */
    abstract @Nullable Row fetch(Row own, Source source);

    /** The base's current row. If the source cannot say, it is this mapping that has to be loaded again. */
    @Nullable
    Row fetchBase(Row identity, Source source) {
        try {
            return source.fetch(base(), identity);
        } catch (ReplicationException e) {
            throw e.kind() == ReplicationException.Kind.STALE
                    ? ReplicationException.stale(table().name(), String.valueOf(e.getMessage()))
                    : e;
        }
    }
}
