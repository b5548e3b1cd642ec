package millrace.engine.verify;

import millrace.api.data.TableName;
import millrace.engine.compare.Comparison;
import org.jspecify.annotations.Nullable;

/**
 * What became of one table's comparison.
 *
 * @param result null if it could not be compared
 * @param inFlight how many rows were left out, since changes to them were on their way
 * @param obstacle why it could not be compared, or nothing
 * @param scripted whether a script may have made the copy differ, by events that a comparison does not give
 */
public record Finding(
        TableName table, Comparison.@Nullable Result result, long inFlight, String obstacle, boolean scripted) {
    static Finding uncompared(TableName table, String obstacle) {
        return new Finding(table, null, 0, obstacle, false);
    }

    public boolean isEqual() {
        return result != null && result.isEqual();
    }

    public boolean differs() {
        return result != null && !result.isEqual();
    }
}
