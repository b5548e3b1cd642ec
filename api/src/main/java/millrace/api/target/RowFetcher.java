package millrace.api.target;

import java.util.BitSet;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Reference;
import millrace.api.data.Row;
import millrace.api.data.Table;
import org.jspecify.annotations.Nullable;

/** Gets the values that the log left out of a row that has to be inserted. Any thread may call it. */
public interface RowFetcher {
    /** The source's current row with the key of {@code identity}, or null if there is none. */
    @Nullable
    Row fetch(Table table, Row identity);

    /**
     * Whether a row of this table's copy may hold a value, fetched or loaded by other means, that the log has not reached. That value may be of
     * another row, which took the key later, so it must not follow its row to a new key.
     */
    boolean isAheadOfLog(Table table);

    /**
     * Later changes mend a fetched value that was too new, but a cascade logs none. So this fails if one may set the row's key, or one
     * of the columns whose fetched values are to be {@code stored}.
     */
    static void confirmNoCascadeSets(Table table, BitSet stored) {
        if (table.references().stream()
                .filter(Reference::setsColumns)
                .flatMap(reference -> reference.columns().stream())
                .anyMatch(column -> table.key().contains(column) || stored.get(column))) {
            throw ReplicationException.stale(
                    table.name(), "a minimal row image lacks a value, and a cascade may have changed that row since");
        }
    }

    /** Comes before a refused change is set aside. Fails if the refusal may be for a schema change that is yet to be followed. */
    default void beforeSettingAside(Table table, String cause) {}
}
