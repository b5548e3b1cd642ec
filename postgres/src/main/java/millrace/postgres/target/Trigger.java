package millrace.postgres.target;

import java.util.Collection;
import java.util.regex.Pattern;
import millrace.api.data.TableName;

/**
 * A trigger that will fire. What it does is told from its text, so what hides in a function that it calls is not seen.
 *
 * @param unasked whether the user did not enable it for replication
 * @param beforeRow whether it is given each new row before that is stored
 * @param body its function's, or empty if that is not in PL/pgSQL
 */
record Trigger(
        long table,
        String onTable,
        String name,
        boolean unasked,
        boolean deferrable,
        boolean beforeRow,
        String definition,
        String body) {
    /** Is `on` in the sessions that write for Millrace. */
    static final String OWN_SETTING = "millrace.writing";

    private static final Pattern SETS_ROW = Pattern.compile(
            "(?im)(^|;|\\*/|\\b(begin|then|else|loop)\\s)\\s*new(\\.(\"[^\"]*\"|[^\\s=:]+))?\\s*:?=|\\binto\\s+(strict\\s+)?new\\b");

    boolean tellsOwnWrites() {
        return definition.contains(OWN_SETTING) || body.contains(OWN_SETTING);
    }

    /** Whether it may change its own row, or write to one of these tables. */
    boolean changesAnyOf(Collection<TableName> tables) {
        return (beforeRow && (body.isEmpty() || SETS_ROW.matcher(body).find()))
                || tables.stream().anyMatch(this::writesTo);
    }

    private boolean writesTo(TableName table) {
        return Pattern.compile("(?iu)\\b(into|update|delete\\s+from|truncate(\\s+table)?)\\s+(only\\s+)?(\"?"
                        + Pattern.quote(table.schema()) + "\"?\\.)?\"?" + Pattern.quote(table.name()) + "(?![\\w$.])")
                .matcher(body)
                .find();
    }
}
