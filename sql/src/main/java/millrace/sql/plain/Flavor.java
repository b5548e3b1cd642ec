package millrace.sql.plain;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import millrace.api.data.ColumnType;
import millrace.api.data.TableName;
import millrace.api.source.Definition;
import millrace.sql.CopyReader;
import millrace.sql.Sql;
import millrace.sql.Succession;
import millrace.sql.alter.Grammar;
import millrace.sql.match.Blueprint;
import millrace.sql.match.Copy;
import millrace.sql.match.HeldColumn;
import millrace.sql.match.HeldTable;
import millrace.sql.match.Written;
import org.jspecify.annotations.Nullable;

/** What {@link PlainTables} needs to know of an engine. Any thread may call it. */
public interface Flavor extends Grammar {
    /** A driver may send a whole batch before it reads a reply, and the replies have to fit in the socket meanwhile. */
    int RUNS_AT_ONCE = 500;

    /** The wanted ones among the target's tables and views. */
    List<HeldTable> read(Connection connection, Predicate<TableName> wanted) throws SQLException;

    /** Tells those of these, which {@link #read} has not found, that may only be hidden from the user. A load would delete their rows. */
    default Predicate<TableName> mayBeHidden(Connection connection, List<TableName> missing) {
        return table -> false;
    }

    /** Reads a copy's values back, each in a class that its holder takes. */
    CopyReader reader(Connection connection, Copy copy);

    default Succession succession() {
        return Succession.NONE;
    }

    default int mostColumns() {
        return Integer.MAX_VALUE;
    }

    /** The collation of a column that {@link #declare} makes for this type. */
    default String collationFor(ColumnType type) {
        return "";
    }

    /** Creates a copy with these types, and the schema that it needs. */
    void create(Connection connection, Blueprint blueprint, List<String> types) throws SQLException;

    /** The statement for one of a new copy's indexes, unless it should have none. */
    default Optional<String> index(Blueprint blueprint, Definition.Index index, List<Written> columns) {
        return Optional.of(blueprint.createIndex(index, index.unique(), blueprint.columns(index.columns())));
    }

    /** Lets it write a column in a way that suits the source's type. */
    default HeldColumn adapt(HeldColumn column, ColumnType source) {
        return column;
    }

    /** The same for a column of a CD or a CCD, whose values are read back, and so may be kept in a form that only Millrace knows. */
    default HeldColumn adaptToHistory(HeldColumn column, ColumnType source) {
        return adapt(column, source);
    }

    /** A text in a form that equals only the same characters, or null if SQL has none and Millrace has to look. */
    @Nullable
    String exactly(String text);

    /** A condition that narrows an UPDATE or a DELETE to one of the rows that meet another, or null if SQL has none. It needs {@link #exactly}. */
    @Nullable
    String oneRow(String table, String condition);

    /** Runs a statement once for each list of parameters, and returns how many rows each run found. */
    int[] run(PreparedStatement statement, List<@Nullable Object[]> runs) throws SQLException;

    /** The same for an insert, whose counts matter only if one is 0. */
    default int[] insert(PreparedStatement statement, List<@Nullable Object[]> runs) throws SQLException {
        return run(statement, runs);
    }

    default void bind(PreparedStatement statement, @Nullable Object[] parameters) throws SQLException {
        Sql.bind(statement, parameters);
    }

    /** The engine's way to write many rows at once, if that is not to run a statement for each. */
    Optional<Bulk> bulk(Connection connection);

    static int[] oneAtATime(Flavor flavor, PreparedStatement statement, List<@Nullable Object[]> runs)
            throws SQLException {
        int[] counts = new int[runs.size()];
        for (int run = 0; run < counts.length; run++) {
            flavor.bind(statement, runs.get(run));
            counts[run] = statement.executeUpdate();
        }
        return counts;
    }

    /** Runs them as one batch, whose runs a driver need not count. */
    static int[] inOneBatch(Flavor flavor, PreparedStatement statement, List<@Nullable Object[]> runs)
            throws SQLException {
        if (runs.size() == 1) {
            return oneAtATime(flavor, statement, runs);
        }
        int[] counts = new int[runs.size()];
        for (int first = 0; first < counts.length; first += RUNS_AT_ONCE) {
            List<@Nullable Object[]> some = runs.subList(first, Math.min(first + RUNS_AT_ONCE, counts.length));
            for (@Nullable Object[] parameters : some) {
                flavor.bind(statement, parameters);
                statement.addBatch();
            }
            System.arraycopy(statement.executeBatch(), 0, counts, first, some.size());
        }
        return counts;
    }
}
