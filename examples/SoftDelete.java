import millrace.api.Change;
import millrace.api.Operation;
import millrace.api.ReplicationScript;

/**
 * Marks a deleted row and keeps it. The copy gets its column from the table's mapping:
 *
 * <pre>orders: {computed: {deleted: "false"}, script: SoftDelete.java}</pre>
 */
public class SoftDelete implements ReplicationScript {
    @Override
    public void onAfterMapping(Change source, Change target) {
        if (target.operation() == Operation.DELETE) {
            target.keepRow();
            target.setAfter("deleted", true);
        }
    }
}
