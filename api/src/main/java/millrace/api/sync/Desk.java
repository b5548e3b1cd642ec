package millrace.api.sync;

import java.util.List;
import millrace.api.data.Row;
import millrace.api.data.Table;
import org.jspecify.annotations.Nullable;

/** What a two-way replication does in an applier's open transaction, between its steps. Its target has {@linkplain SyncTables#join joined}. */
public interface Desk {
    /** Changes the replication's mark, so that the log has the note at this place. */
    void mark(String note);

    /** The same with no note, and stores a position. */
    void see(String position);

    /**
     * Locks each row that has this one's values in a unique index on plain columns, the key's too.
     *
     * @return their keys, as rows of the source's table whose other cells are absent
     */
    List<Row> holders(Table table, Row row);

    /**
     * Locks the rows that have the keys of these.
     *
     * @return the values of each, by the source table's columns. One that the target generates is null.
     */
    List<List<@Nullable Object>> lock(Table table, List<Row> rows);

    /** Whether any other replication has a mark here, and so may read this one's notes. */
    boolean hasCompany();

    void record(List<Settlement> conflicts);
}
