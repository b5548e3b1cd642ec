package millrace.app.show;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.StringJoiner;
import millrace.api.source.Log;
import millrace.api.target.Counts;
import millrace.api.target.History;
import millrace.api.target.Outcome;
import millrace.api.target.Progress;
import millrace.app.file.ReplicationSpec;
import millrace.engine.Status;
import millrace.engine.report.Words;
import org.apache.commons.io.FileUtils;

/** A status for people to read. */
public final class StatusText {
    private StatusText() {}

    public static String of(ReplicationSpec spec, Status status) {

        Progress progress = status.progress();
        StringJoiner text = new StringJoiner("\n");
        text.add(spec.name() + ": " + spec.source() + " -> " + spec.target());
        text.add("State     " + Spelling.word(status.state()) + remark(status));
        text.add(placeInLog(status));
        if (spec.settings().apply().strategy().isParallel()
                || status.parallelUnits() + status.unitsThatFellBack() > 0) {
            text.add("Units     " + Spelling.number(status.parallelUnits()) + " ran in parallel, "
                    + Spelling.number(status.unitsThatFellBack()) + " fell back");
            status.fallbacks().forEach((outcome, count) -> text.add(fallback(outcome, count)));
        }
        if (status.error() != null) {
            text.add("Error     " + status.error());
        }
        if (progress != null && !progress.tables().isEmpty()) {
            addTables(progress, text.add(""));
            progress.histories().forEach((table, history) -> {
                if (history.unfitValues() > 0) {
                    text.add(table + ": " + Words.count(history.unfitValues(), "unfit value") + " stored as NULL");
                }
            });
            progress.quarantined()
                    .forEach((table, count) ->
                            text.add(table + ": " + Words.count(count, "change") + " in the quarantine"));
        }
        return text.toString();
    }

    /** The lines that say how far one direction has come. */
    static String placeInLog(Status status) {
        Log.Backlog backlog = status.backlog();
        return "Position  " + requireNonNullElse(status.position(), "none") + "\nLag       "
                + Spelling.lag(status.lag()) + "\nLog held  "
                + (backlog == null ? "unknown" : FileUtils.byteCountToDisplaySize(backlog.heldBytes()));
    }

    private static String remark(Status status) {
        Progress progress = status.progress();
        if (progress == null) {
            return status.error() == null ? " (it has not been run)" : "";
        }
        return status.state() == Status.State.PAUSED && !progress.running() ? " (and no process runs it)" : "";
    }

    private static String fallback(Outcome outcome, Outcome.Count count) {
        String why = switch (outcome) {
            case REFUSED -> "the target refused the planned order, or a connection";
            case OWN_LOCK -> "one connection waited for another's lock";
            case AFTER_FAILURE -> "not tried, since units just before had failed";
            case OVERSIZED -> "a transaction was too large";
            case TRUNCATION -> "a truncation or a cascade cannot be divided";
            case INDIVISIBLE -> "all of its changes belonged on one connection";
            case PARALLEL -> throw new IllegalArgumentException("that is no fallback");
        };
        return "          " + Spelling.number(count.units()) + ": " + why
                + (count.detail().isEmpty() ? "" : ". Last: " + count.detail());
    }

    private static void addTables(Progress progress, StringJoiner text) {
        int width = progress.tables().keySet().stream()
                .mapToInt(table -> table.toString().length())
                .reduce("Table".length(), Math::max);
        String format = "%-" + width + "s  %-9s %13s %13s %13s %13s %13s  %s";
        text.add(String.format(
                format, "Table", "State", "Inserts", "Updates", "Deletes", "Compensated", "Lasting", "Last seen"));
        progress.tables().forEach((table, state) -> {
            Counts counts = progress.countsOf(table);
            History history = progress.historyOf(table);
            Instant seen = history.lastingSeen() != null ? history.lastingSeen() : history.catchUpSeen();
            text.add(String.format(
                            format,
                            table,
                            Spelling.phase(state.phase()),
                            Spelling.number(counts.changes().inserts()),
                            Spelling.number(counts.changes().updates()),
                            Spelling.number(counts.changes().deletes()),
                            Spelling.number(counts.compensated().total()),
                            Spelling.number(counts.lasting().total()),
                            seen == null ? "" : Spelling.time(seen))
                    .stripTrailing());
        });
    }
}
