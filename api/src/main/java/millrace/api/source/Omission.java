package millrace.api.source;

import java.util.Set;

/**
 * What a log that is fed from another has left out of a table's changes, although the original had it.
 *
 * @param changes whether whole changes may be missing
 * @param columns those whose values some changes lack
 */
public record Omission(boolean changes, Set<String> columns) {
    public static final Omission NONE = new Omission(false, Set.of());
}
