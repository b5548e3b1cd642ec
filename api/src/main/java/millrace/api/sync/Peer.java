package millrace.api.sync;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import millrace.api.data.ColumnType;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Source;

/** A source that can be a side of a two-way replication. Its survey shows {@link SyncTables#MARKS} to a filter that wants it. */
public interface Peer extends Source {
    /** A position that covers all that has been committed, and that a stream reaches with no delay. Any thread may call this. */
    Position flushedEnd();

    /** For the replication that has this id among these marks. */
    default Lookout lookout(Table marks, String id) {
        return anyway -> Optional.of(flushedEnd());
    }

    /**
     * What the names in each table stand for now, as facts that last until a name goes or changes its meaning. Empty for an engine whose
     * streams fail at DDL. Any thread may call this.
     */
    default Map<TableName, Set<String>> meanings(List<TableName> tables) {
        return Map.of();
    }

    /** Whether its catalog tells a renamed column from a new one, with no help from the log. */
    default boolean numbersColumns() {
        return false;
    }

    /** Gives one text for all that a column of this type takes for equal. Empty if the engine cannot tell. Any thread may use it. */
    Optional<UnaryOperator<String>> folding(ColumnType type);

    /** The columns of these tables that number new rows. */
    List<Numbering> numberings(List<Table> tables);
}
