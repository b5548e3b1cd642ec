package millrace.sql.history;

import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import millrace.api.data.Sequence;
import millrace.api.data.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A row of the register: a table that subscribers can name. They are served from its CCD if it has one, and else from its CD.
 *
 * @param id stays the same when it is renamed
 * @param synchpoint it has every change up to here, and subscribers read no further
 * @param pruned its CD lacks some change up to here
 * @param capture null if another program fills it
 * @param generation changes whenever its rows have been replaced, and is empty meanwhile
 */
public record Feed(
        String id,
        TableName table,
        @Nullable String cd,
        @Nullable TableName ccd,
        boolean complete,
        boolean condensed,
        Sequence synchpoint,
        Sequence pruned,
        @Nullable Capture capture,
        String generation,
        Description description) {
    /** The replication that writes a feed, what it calls the table that serves, and that table's snapshot position. */
    public record Capture(String name, String id, String copy, String since) {
        /** In place of a position, once the replication has given the table up. */
        static final String LEFT = "left";
    }

    /** What its capture's stored state says of it. */
    public enum State {
        READY,
        /** It is being loaded or altered. */
        WAITING,
        /** It misses the source's changes. */
        BLOCKED,
        /** Nothing more will come. */
        ENDED
    }

    Feed with(Description other) {
        return new Feed(id, table, cd, ccd, complete, condensed, synchpoint, pruned, capture, generation, other);
    }

    /** Whether a subscriber that stands here has been overtaken by pruning. */
    public boolean lacksChangesAfter(Sequence start) {
        return ccd == null && pruned.isAfter(start);
    }

    /** The columns that were withheld from some of its rows after a sequence. */
    public Set<String> withheldAfter(Sequence start) {
        Set<String> withheld = new HashSet<>();
        Sequence reached = start;
        for (Era era : Stream.concat(description.eras().stream(), Stream.of(Era.of(description)))
                .toList()) {
            Sequence end = era.until().min(synchpoint);
            if (end.isAfter(reached)) {
                withheld.addAll(era.description().shortfall().withheld());
                reached = end;
            }
        }
        return withheld;
    }

    /** Feeds of one group have one series of sequences, and are written in the same transactions. */
    public String group() {
        return capture == null ? id : capture.id();
    }
}
