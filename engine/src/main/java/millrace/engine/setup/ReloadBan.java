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
            "that would remove any rows which its script has kept, by `keepRow` or by aborting their deletes",
            ", once you have saved those. To keep them there, first have the script cancel `onBeforeTruncate`."
                    + " If it keeps none, give it an empty one"),
    SHARED(
            "that would remove the rows which another replication has written to its copy",
            ", once you have saved those. If the other is no longer used, `millrace drop` it instead"),
    UNLOADABLE("it cannot be loaded as it is", "");

    private static final String MAKE_WAY_OR_REPLAY =
            "if the copy already has a column that the change brings, drop or rename it there and run again, which keeps the rows."
                    + " Otherwise run once with `load: auto`, after which the copy has only its topic's rows. If the topic has"
                    + " lost its oldest records, that also takes start=oldest in the source's address";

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
    public Problem stop(TableName table, String story) {
        return stop(table, story, Problem.RELOAD + afterRemedy);
    }

    /** The same for a copy that cannot be altered in place. The refresh of a {@code replayed} one would only come to that change again. */
    Problem stopAtAlteration(Revision revision, String obstacle, boolean replayed) {
        Table table = revision.destination().table();
        if (!replayed) {
            return stop(table.name(), obstacle);
        }
        // Connect's sink has no way to load a table again, and takes a column that is there as it is.
        return revision.isShared()
                ? new Problem(
                        table.name(),
                        "it has changed (" + revision.evolution().story() + "), and " + obstacle,
                        "alter the copy in that way, with the source's default for a new column, and restart the task")
                : stop(table.name(), obstacle, remedyAtReplay(table));
    }

    /** Whether a user lifts it from a replayed table by emptying the copy. A shared one may be empty by chance, and fill before its load. */
    boolean endsWithRows(Table table, Settings settings) {
        return this == SHARED
                ? settings.loadOf(table) == Settings.LoadMode.REPLACE
                : this == UNLOADABLE && !table.kind().loadsRows();
    }

    private String remedyAtReplay(Table table) {
        return switch (this) {
            case LOAD_NONE -> MAKE_WAY_OR_REPLAY;
            case KEPT_ROWS ->
                "save those, give the script an `onBeforeTruncate`, and run again, which replays the topic."
                        + " To keep them there, have it cancel";
            case SHARED ->
                "stop the other, save its rows, empty the copy and run once with `load: replace`, which replays the topic."
                        + " Then put those rows back."
                        + " If the other is no longer used, `millrace drop` it instead";
            case UNLOADABLE ->
                !table.kind().loadsRows()
                        ? "save its rows, empty it and run again, which alters it. Then put those rows back"
                        : "have its producer write every row anew, since the topic has lost its oldest records."
                                + " Once it holds all that you need, add start=oldest to the source's address";
        };
    }

    private Problem stop(TableName table, String story, String remedy) {
        return new Problem(table, "it has to be loaded again (" + story + "), and " + cause, remedy);
    }
}
