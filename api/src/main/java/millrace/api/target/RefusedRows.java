package millrace.api.target;

import java.util.List;
import millrace.api.data.Row;

/**
 * The rows that a change in the quarantine would have written.
 *
 * @param keys each row's key, with its other cells absent. Empty if that is not known, as after a change to the key.
 * @param vacated those of them that the change deletes, or moves its row from
 */
public record RefusedRows(String id, List<Row> keys, List<Row> vacated) {}
