package millrace.engine.setup;

import java.time.Duration;
import java.time.Instant;
import millrace.engine.script.GlobalScript;
import millrace.engine.script.Script;
import millrace.engine.share.Priority;
import millrace.engine.share.Share;
import org.jspecify.annotations.Nullable;

/**
 * When and how a replication runs, whatever its tables are.
 *
 * @param timetable when a run that lasts refreshes, or mirrors a cycle. Null to refresh once, or to mirror continuously.
 * @param queue how many changes may wait between the Reader and the Writer, or null to count only their bytes
 * @param script that of the tables which have none of their own
 * @param conflicts the rule of the tables which have none of their own
 * @param global the process's, which gets each event after the replication's own
 * @param share what it has of the process
 */
public record Conduct(
        Mode mode,
        @Nullable Timetable timetable,
        Priority priority,
        @Nullable Integer queue,
        @Nullable Script script,
        ConflictRule conflicts,
        GlobalScript global,
        Share share) {
    public static final Conduct DEFAULT = new Conduct(
            Mode.MIRROR, null, Priority.NORMAL, null, null, ConflictRule.SOURCE_WINS, GlobalScript.NONE, Share.WHOLE);

    /** Where changes come from. */
    public enum Mode {
        MIRROR,

        /** Whole tables, with no log. */
        REFRESH,

        /** The logs of both sides. */
        SYNC
    }

    /** The times at which cycles or refreshes are due. */
    public interface Timetable {
        /** When the first is due, in a run that starts now. */
        Instant first(Instant now);

        /** When the next is due, after one that began and ended at these times. */
        Instant next(Instant began, Instant ended);
    }

    /** At once, and then at this distance from each start. */
    public record Interval(Duration length) implements Timetable {
        @Override
        public Instant first(Instant now) {
            return now;
        }

        @Override
        public Instant next(Instant began, Instant ended) {
            return began.plus(length);
        }
    }

    public boolean syncs() {
        return mode == Mode.SYNC;
    }

    /** Whether it copies whole tables, with no log. */
    public boolean refreshes() {
        return mode == Mode.REFRESH;
    }

    /** As one of a process's replications. */
    public Conduct within(Share part) {
        return new Conduct(mode, timetable, priority, queue, script, conflicts, global, part);
    }

    public Conduct with(GlobalScript ofProcess) {
        return new Conduct(mode, timetable, priority, queue, script, conflicts, ofProcess, share);
    }

    public Conduct at(Priority other) {
        return new Conduct(mode, timetable, other, queue, script, conflicts, global, share);
    }
}
