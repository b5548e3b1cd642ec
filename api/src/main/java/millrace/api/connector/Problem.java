package millrace.api.connector;

import java.util.List;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Something that would stop a run.
 *
 * @param table the source table that it concerns, if it concerns one
 * @param remedy the statement or setting that mends it
 * @param fix applies the remedy, where Millrace may do so when asked. Valid while its source or target is open.
 */
public record Problem(
        @Nullable TableName table,
        String cause,
        String remedy,
        @Nullable Runnable fix) {
    /** The remedy for one table whose copy cannot follow the log. */
    public static final String RELOAD = "load it again with `millrace refresh FILE TABLE`";

    /** The remedy for a log that lacks changes. */
    public static final String RELOAD_ALL = "load every table again with `millrace refresh FILE --all`";

    /** The remedy for a file that leads to another log than the copy's, as when its target has joined or left a list. */
    public static final String CHANGE_OF_SOURCE =
            "put back the file's source, `mode` or list of targets. If the change is meant,"
                    + " first run once as before if you can, so that any history gets what waits. Then " + RELOAD_ALL;

    /** The stop for a command that reads the copies, at a target that has none. */
    public static final Problem NO_COPIES = new Problem(
            null,
            "the target keeps changes and no copy of the rows, so it cannot be verified, repaired, cut over to or a side of sync",
            "use that with a database as the target. `millrace refresh` sends a table's rows again");

    public Problem(@Nullable TableName table, String cause, String remedy) {
        this(table, cause, remedy, null);
    }

    /** For a stored position that a source of this kind did not write, as after {@code mode: refresh}. */
    public static Problem ofOtherSource(String kind) {
        return new Problem(null, "the copy's position is not from the log of " + kind, CHANGE_OF_SOURCE);
    }

    /** The stop for a change that lacks a value which the target needs. */
    public static Problem leftOut(Table table, int column) {
        return new Problem(
                table.name(),
                "a change in the log lacks the column "
                        + table.columns().get(column).name() + ", which the target needs",
                "have the source log whole rows, then " + RELOAD);
    }

    /** For a source whose load replays its log. */
    public static Problem loadedInPart(TableName table) {
        return new Problem(
                table,
                "one of its mappings has to be loaded, and a topic is replayed for all of them together",
                RELOAD);
    }

    /** Whether a remedy, or a stored error that has one, is to refresh a table. */
    public static boolean asksForRefresh(@Nullable String words) {
        return words != null && words.contains("millrace refresh FILE TABLE");
    }

    /** Stops the run if there are any. */
    public static void stopAtAny(List<Problem> problems) {
        if (!problems.isEmpty()) {
            throw ReplicationException.stop(problems);
        }
    }

    /** Whether a log's check has found a gap. Stops at any other problem, whose remedy loses no change and which may hide a gap. */
    public static boolean showGap(List<Problem> ofLog) {
        stopAtAny(ofLog.stream()
                .filter(problem -> !problem.remedy.contains(RELOAD_ALL))
                .toList());
        return !ofLog.isEmpty();
    }

    /** The same, for another name of its table. */
    public Problem about(TableName name) {
        return new Problem(name, cause, remedy, fix);
    }

    public static Problem stageIsTaken() {
        return new Problem(null, "another replication captures into this stage", "give each source a stage of its own");
    }

    /** Enough of a failure to stand as the cause in another's message. */
    public static String firstLine(Exception failure) {
        return String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    }

    @Override
    public String toString() {
        return (table == null ? "" : table + ": ") + cause + "\n  Remedy: " + remedy;
    }
}
