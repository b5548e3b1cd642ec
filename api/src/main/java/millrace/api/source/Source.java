package millrace.api.source;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import millrace.api.connector.Problem;
import millrace.api.data.Census;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A database to copy from. One thread at a time calls it, and every failure is a {@code ReplicationException}. Only
 * {@link Log#open} and {@link Log#release} change anything in it.
 */
public interface Source extends AutoCloseable {
    /** Names the database itself, by whichever address it was reached. Compared with {@code Target.identity}. */
    String identity();

    /**
     * The wanted tables as they stand now, and all that would stop their capture.
     *
     * @param id the replication's, if it has one yet. Whether its log covers a table is part of the table's shape.
     */
    Survey survey(TableFilter wanted, @Nullable String id);

    /** Whether a table differs from the {@link Table#shape()} it once had in a way that {@link Log#evolve} has to judge. */
    boolean hasDrifted(Table table, String formerShape);

    /** The problem that a table's log lacks whole old rows, with the remedy. {@code need} says what they are for. */
    Problem lackOfBeforeImages(Table table, String need);

    /** Counts a table's rows by these columns. Empty if that would take too long, or is not allowed. */
    Optional<Census> census(Table table, List<Integer> key);

    /** What a target needs to create these tables as they were surveyed: defaults, indexes and the like. It may fail as {@code CHANGED} instead. */
    Map<Table, Definition> define(List<Table> tables);

    /** What a target needs beyond these tables' definitions, to take over. */
    Remainder remainder(List<Table> tables);

    /** The tables that the foreign keys of each of these point to, all by the names of their {@linkplain Table#origin origins}. */
    default Map<TableName, Set<TableName>> parents(List<Table> tables) {
        return Map.of();
    }

    /** In words, each open transaction that is seen to have written, as far as can be told to these tables. */
    List<String> writers(List<Table> tables);

    /** A consistent view of these tables as they are now, for up to so many readers. After {@link Log#open}, the log continues from it exactly. */
    Snapshot snapshot(List<Table> tables, int readers);

    /** The current row with the key of {@code identity}, or null if there is none. Any thread may call this. */
    @Nullable
    Row fetch(Table table, Row identity);

    /** If not, {@link #fetch} always fails. */
    default boolean canFetch() {
        return !isReplayed();
    }

    /**
     * For each of a column's texts, something that is equal exactly where the source takes the texts for equal. It holds within one
     * call. Any thread may call this.
     */
    default List<String> equalityKeys(Table table, String column, List<String> texts) {
        return texts;
    }

    /** Whether its rows can be had only from its log. A snapshot is then empty, and stands before the log's start. */
    default boolean isReplayed() {
        return false;
    }

    /** If not, its tables can be loaded and not followed, and its {@link Log} stands still. */
    boolean hasLog();

    /** The log as one replication sees it. No two replications share an id: lower-case letters, digits and {@code _}. */
    Log log(String id);

    /** Ends all work at once. Any thread may call this, and calls that are under way then fail. */
    @Override
    void close();

    /** One that shows another's tables in its own way, and leaves all that concerns no table to that one. */
    abstract class Filter implements Source {
        protected final Source source;

        protected Filter(Source source) {
            this.source = source;
        }

        @Override
        public List<String> equalityKeys(Table table, String column, List<String> texts) {
            return source.equalityKeys(table.origin(), column, texts);
        }

        @Override
        public Map<TableName, Set<TableName>> parents(List<Table> tables) {
            return source.parents(tables.stream().map(Table::origin).distinct().toList());
        }

        @Override
        public String identity() {
            return source.identity();
        }

        @Override
        public boolean canFetch() {
            return source.canFetch();
        }

        @Override
        public boolean isReplayed() {
            return source.isReplayed();
        }

        @Override
        public boolean hasLog() {
            return source.hasLog();
        }

        @Override
        public void close() {
            source.close();
        }
    }
}
