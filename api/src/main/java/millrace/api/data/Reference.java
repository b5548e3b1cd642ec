package millrace.api.data;

import java.util.List;

/**
 * A foreign key whose actions the source carries out and does not log. Columns are indexes into each table's, pair by pair.
 */
public record Reference(
        TableName child,
        List<Integer> columns,
        TableName parent,
        List<Integer> parentColumns,
        Action onDelete,
        Action onUpdate) {
    /** What becomes of the child rows. */
    public enum Action {
        NONE,
        CASCADE,
        SET_NULL
    }

    public Action on(Operation operation) {
        return operation == Operation.DELETE ? onDelete : onUpdate;
    }
}
