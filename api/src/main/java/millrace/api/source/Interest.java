package millrace.api.source;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.data.Position;
import millrace.api.data.TableName;

/**
 * What a stream is to deliver of one table.
 *
 * @param since the position of its snapshot. Its changes up to there are left out.
 * @param lineage see {@link Evolution#lineage()}
 * @param wholeOldRows whether its rows are found by more than the source's key. If not, an old row may be cut down to that.
 * @param wholeNewRows whether a value that the log leaves out would be fetched anyway. A source that has one at hand then gives it.
 * @param lossless whether each change is kept for good. An older row that its lineage fits only by leaving out a value is then a
 *     failure of the kind {@code STALE}.
 * @param summed the columns that an aggregate may read. No later change mends its sums, so a value that would have to be fetched is then such a failure too.
 * @param keys those by which its mappings find their rows, where its own key does not keep them unique
 */
public record Interest(
        Position since,
        String lineage,
        boolean wholeOldRows,
        boolean wholeNewRows,
        boolean lossless,
        Set<String> summed,
        List<Key> keys) {
    /** A source that sees some of these columns made unique after {@code since} calls the mapping stale: rows may have shared them before. */
    public record Key(TableName mapping, List<String> columns, Position since) {}

    public Interest(Position since, String lineage, boolean wholeOldRows, boolean wholeNewRows, boolean lossless) {
        this(since, lineage, wholeOldRows, wholeNewRows, lossless, Set.of(), List.of());
    }

    public Interest(Position since, String lineage, boolean wholeOldRows) {
        this(since, lineage, wholeOldRows, false, false);
    }

    /** In a table that has not been altered, whose rows are found by its key. */
    public Interest(Position since) {
        this(since, "", false);
    }

    public Interest withKeys(List<Key> others) {
        return new Interest(since, lineage, wholeOldRows, wholeNewRows, lossless, summed, others);
    }

    /** What serves both: it reads as far back as either does, and as much of each row. */
    public Interest and(Interest other) {
        // Of two that stand together, a lossless one's lineage says more.
        boolean level = since.covers(other.since) && other.since.covers(since);
        Interest older = (level ? other.lossless : since.covers(other.since)) ? other : this;
        return new Interest(
                older.since,
                older.lineage,
                wholeOldRows || other.wholeOldRows,
                wholeNewRows || other.wholeNewRows,
                lossless || other.lossless,
                Stream.concat(summed.stream(), other.summed.stream()).collect(Collectors.toSet()),
                Stream.concat(keys.stream(), other.keys.stream()).toList());
    }
}
