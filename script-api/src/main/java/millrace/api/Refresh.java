package millrace.api;

import java.util.List;

/** One load of whole tables: a replication's first, a reload, or a run of {@code mode: refresh}. */
public interface Refresh {
    /** Those of its tables that this script is set for, as {@link Change#table()} names them at the source. */
    List<String> tables();

    /** In {@code onBeforeTruncate}, keeps the target's rows. In an earlier event, ends the refresh with nothing loaded. */
    void cancel();
}
