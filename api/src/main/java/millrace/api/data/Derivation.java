package millrace.api.data;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a table's rows are made from those of one at the source. */
public interface Derivation {
    TableKind kind();

    /** Null for a stage's UOW table. */
    @Nullable
    Table base();

    /** The base's columns that tell its rows apart, in the order of their index. */
    List<Integer> key();

    /** Whether the table is a CD that no history reads at present, so that a reload or a dropped column does not wait for its changes. */
    default boolean mayLapse() {
        return false;
    }
}
