package millrace.api.sync;

import java.time.Instant;
import java.util.Map;
import millrace.api.data.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A conflict, and how it ended.
 *
 * @param key the row's at the target, as in {@code (id)=(7)}
 * @param kind the source's operation and the target's, as in {@code update-delete}, or {@code unique}
 * @param rule as the replication file spells it
 */
public record Settlement(
        TableName table,
        String key,
        String kind,
        String rule,
        boolean sourceWon,
        boolean late,
        Version source,
        Version target,
        Instant settled) {

    /**
     * What one side made of the row, and when by its own clock.
     *
     * @param row null if it was deleted. A value is null, a {@code Boolean}, a {@code Number} or a {@code String}.
     */
    public record Version(@Nullable Map<String, @Nullable Object> row, Instant time) {}
}
