package millrace.engine.compare;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The rows that may differ in a sound copy for the time being. */
@FunctionalInterface
public interface Unsteady {
    Unsteady NONE = identity -> null;

    /** Null for a row that is at rest. Of any other, the columns that have to be equal all the same, if there are some. */
    @Nullable
    BitSet steadyColumns(long identity);
}
