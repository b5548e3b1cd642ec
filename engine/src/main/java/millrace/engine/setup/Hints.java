package millrace.engine.setup;

import java.util.Map;
import java.util.Set;
import millrace.api.data.TableName;
import org.jspecify.annotations.Nullable;

/**
 * What a running replication knows beyond what is stored.
 *
 * @param stale the tables that a stream could not follow, each with the cause
 * @param doubt whether a stream has met a change in a definition
 * @param busy the tables that are being reloaded beside the others
 * @param outgrown the source's tables whose {@link Interims interim} has been followed to its end. Null for one who only looks, and
 *     so is shown each table as the source has it now.
 */
public record Hints(
        Map<TableName, String> stale,
        boolean doubt,
        Set<TableName> busy,
        @Nullable Set<TableName> outgrown) {
    public static final Hints NONE = new Hints(Map.of(), false, Set.of(), null);
}
