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
 * @param conflicts null if it is one-way, or if they could not be counted
 * @param json as {@code status --json} prints it
 */
public record Reading(
        Status status,
        @Nullable Status wayBack,
        @Nullable Map<TableName, Long> conflicts,
        Map<String, @Nullable Object> json) {
    static Reading unknown(String cause) {
        return new Reading(new Status(Status.State.UNKNOWN, null, null, null, null, cause), null, null, Map.of());
    }

    /** Of either direction. */
    @Nullable
    String error() {
        return status.error() != null || wayBack == null ? status.error() : wayBack.error();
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
