package millrace.postgres.target;

import java.util.List;
import java.util.StringJoiner;

/**
 * The planner's settings for a kind of statement. Statistics are often missing or stale on a table that is being filled,
 * and one bad plan would make a batch's time grow with the square of its size.
 */
enum PlannerMode {
    /** One kept plan that looks each row up by its key. Fit for small batches only, as the table may have grown since. */
    KEPT_LOOKUP("force_generic_plan", true, false),
    /** The same, planned for the real sizes of the batch and the table. */
    LOOKUP("force_custom_plan", true, false),
    /** For a few rows of a table with no unique key: whatever the planner likes. */
    SEARCH("force_custom_plan", true, true),
    /** For many rows of such a table: one pass over it. */
    SCAN("force_custom_plan", false, true);

    /** Lasts until the transaction ends. */
    final String statement;

    PlannerMode(String planCache, boolean loops, boolean scans) {
        StringJoiner settings = new StringJoiner(", ", "SELECT ", "");
        settings.add(set("plan_cache_mode", planCache)).add(set("enable_nestloop", loops));
        for (String method : List.of("seqscan", "bitmapscan", "hashjoin", "mergejoin")) {
            settings.add(set("enable_" + method, scans));
        }
        statement = settings.toString();
    }

    private static String set(String name, Object value) {
        return "set_config('" + name + "', '" + value + "', true)";
    }
}
