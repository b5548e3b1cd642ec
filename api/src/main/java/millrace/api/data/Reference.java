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

    /** Whether it may change a child row that stays. */
    public boolean setsColumns() {
        return onDelete == Action.SET_NULL || onUpdate != Action.NONE;
    }

    public Action on(Operation operation) {
        return operation == Operation.DELETE ? onDelete : onUpdate;
    }
}
