package millrace.mysql.binlog;

import millrace.api.connector.Problem;
import millrace.api.data.TableName;

/** The problems of a table whose rows change with those of one that cannot be followed. */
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

    public static Problem withoutLastCascades(TableName dropped, String cause) {
        return new Problem(
                dropped,
                "it was dropped or renamed at the source, and cascades into it that may wait in the log cannot be worked out: "
                        + cause,
                "go on without them, by giving the table `skip: true` under `tables` for one run. Its copy stays as it is");
    }
}
