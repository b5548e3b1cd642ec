package millrace.engine.setup;

import millrace.api.connector.Problem;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.target.Destination;
import millrace.engine.script.Scripts;
import org.jspecify.annotations.Nullable;

/** Why a table is loaded again only when a user asks for that. */
public enum ReloadBan {
    LOAD_NONE("`load: none` forbids that", ", or run once with `load: auto`"),
    KEPT_ROWS(
            "that would remove any rows which its script has kept by `keepRow`",
            ", once you have saved those. To keep them there, first have the script cancel `onBeforeTruncate`"),
    SHARED(
            "that would remove the rows which another replication has written to its copy",
            ", once you have saved those. If the other is no longer used, `millrace drop` it instead"),
    UNLOADABLE("it cannot be loaded as it is", "");

    private final String cause;
    private final String afterRemedy;

    ReloadBan(String cause, String afterRemedy) {
        this.cause = cause;
        this.afterRemedy = afterRemedy;
    }

    /** The one that is on a table, if any. */
    static @Nullable ReloadBan of(Destination destination, Settings settings, Claims claims) {
        Table table = destination.table();
        if (settings.loadOf(table) == Settings.LoadMode.NONE) {
            return LOAD_NONE;
        }
        return claims.isShared(destination) ? SHARED : ofScripts(table, settings.scriptsOf(table));
    }

    /** A history keeps its rows, but a reload has its subscribers load theirs anew. */
    static @Nullable ReloadBan ofScripts(Table table, Scripts scripts) {
        boolean hasRows = table.kind().isCopy() || table.kind() instanceof TableKind.History;
        return hasRows && scripts.wouldLoseKeptRows() ? KEPT_ROWS : null;
    }

    /** The stop for a table that needs a reload. */
    Problem stop(TableName table, String story) {
        return new Problem(
                table, "it has to be loaded again (" + story + "), and " + cause, Problem.RELOAD + afterRemedy);
    }
}
