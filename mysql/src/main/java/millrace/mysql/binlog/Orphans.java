package millrace.mysql.binlog;

import millrace.api.connector.Problem;
import millrace.api.data.TableName;

/** The problem of a table whose rows change with those of one that is not followed. */
public final class Orphans {
    private Orphans() {}

    public static Problem withoutParent(TableName child, TableName parent) {
        return new Problem(
                child,
                "changes to " + parent
                        + " cascade into it, the log leaves cascades out, and they cannot be worked out without a copy of that table",
                "replicate " + parent
                        + " too, if it is in the same database, or leave this table out with `skip: true`");
    }
}
