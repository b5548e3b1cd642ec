package millrace.api.connector;

import millrace.api.data.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Something that would stop a run.
 *
 * @param table the source table that it concerns, if it concerns one
 * @param remedy the statement or setting that mends it
 * @param fix applies the remedy, where Millrace may do so when asked. Valid while its source or target is open.
 */
public record Problem(
        @Nullable TableName table,
        String cause,
        String remedy,
        @Nullable Runnable fix) {
    public Problem(@Nullable TableName table, String cause, String remedy) {
        this(table, cause, remedy, null);
    }

    /** The stop for a table that no longer has the shape of its copy. */
    public static Problem schemaChange(TableName table, String difference) {
        return new Problem(
                table,
                "it has changed at the source: " + difference + ". Millrace does not follow schema changes",
                "drop the table at the target and run again; Millrace will create and load it anew");
    }

    @Override
    public String toString() {
        return (table == null ? "" : table + ": ") + cause + "\n  Remedy: " + remedy;
    }
}
