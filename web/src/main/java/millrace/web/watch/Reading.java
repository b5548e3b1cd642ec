package millrace.web.watch;

import java.util.Map;
import java.util.function.ToLongFunction;
import millrace.api.data.TableName;
import millrace.api.target.Counts;
import millrace.api.target.Progress;
import millrace.engine.Status;
import org.jspecify.annotations.Nullable;

/**
 * A replication at one moment.
 *
 * @param wayBack under sync, the status of the direction from the target to the source
 * @param json as {@code status --json} prints it
 */
public record Reading(
        Status status, @Nullable Status wayBack, Map<TableName, Long> conflicts, Map<String, @Nullable Object> json) {
    static Reading unknown(String cause) {
        return new Reading(new Status(Status.State.UNKNOWN, null, null, null, cause), null, Map.of(), Map.of());
    }

    public static @Nullable Double lagSeconds(Status status) {
        return status.lag() == null ? null : status.lag().toMillis() / 1e3;
    }

    public static @Nullable Long heldBytes(Status status) {
        return status.backlog() == null ? null : status.backlog().heldBytes();
    }

    /** A count over all tables, or null if the target could not be asked. */
    public @Nullable Long total(ToLongFunction<Counts> count) {
        Progress progress = status.progress();
        return progress == null
                ? null
                : progress.counts().values().stream().mapToLong(count).sum();
    }
}
