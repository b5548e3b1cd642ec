package millrace.sql;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.api.data.TableName;
import millrace.api.source.Definition;
import millrace.api.source.Remainder;
import millrace.sql.match.Copy;
import millrace.sql.match.Written;
import org.jspecify.annotations.Nullable;

/** What an engine adds to its copies so that they can take over. */
public interface Succession {
    /** For an engine that can add neither to a table that exists. */
    Succession NONE = new Succession() {
        @Override
        public void addForeignKey(Connection connection, Tie key) throws SQLException {
            throw new SQLException("Millrace adds none at this kind of target");
        }

        @Override
        public Numbering setCounter(
                Connection connection, Copy copy, Written column, Remainder.Counter counter, Set<TableName> sharers)
                throws SQLException {
            throw new SQLException("Millrace sets none at this kind of target");
        }
    };

    /** A foreign key between two copies. */
    record Tie(Remainder.ForeignKey source, Copy child, Copy parent) {
        List<String> columns() {
            return names(child, source.columns());
        }

        /** Whether the other ties the same columns, whatever its terms. */
        boolean isLike(HeldKey other) {
            return other.child().held().name().equals(child.held().name())
                    && other.columns().equals(columns())
                    && other.parent().equals(parent.held().name())
                    && other.parentColumns().equals(names(parent, source.parentColumns()));
        }

        /** As a table's constraint, from the words FOREIGN KEY on. */
        public String clause() {
            return "FOREIGN KEY " + list(child, source.columns()) + " REFERENCES " + parent.name() + " "
                    + list(parent, source.parentColumns()) + " " + source.actions();
        }

        private static List<String> names(Copy copy, List<Integer> columns) {
            return copy.at(columns).stream()
                    .map(column -> column.column().name())
                    .toList();
        }

        private static String list(Copy copy, List<Integer> columns) {
            return copy.at(columns).stream().map(Written::name).collect(joining(", ", "(", ")"));
        }
    }

    /**
     * A foreign key that a copy has.
     *
     * @param terms see {@link #termsOf}
     * @param removal the statement that drops it. Null unless it bears the mark of {@link #addForeignKey}: any other may be the user's.
     */
    record HeldKey(
            String name,
            Copy child,
            List<String> columns,
            TableName parent,
            List<String> parentColumns,
            String terms,
            @Nullable String removal) {}

    /** What numbers a column's new rows: a sequence or the table itself, by name, and its step. */
    record Numbering(String counter, long step) {}

    /** The note on a constraint that is neither as the source has it nor known to be Millrace's. */
    static String kept(String constraint, Copy copy) {
        return "Kept, since it may be your own: the " + constraint + " of "
                + copy.destination().name()
                + ", which `cutover` would not add in that form. Compare it with the source";
    }

    default List<HeldKey> foreignKeys(Connection connection, List<Copy> copies) throws SQLException {
        return List.of();
    }

    /** A key's actions and timing, as far as this engine tells them apart. */
    default String termsOf(Remainder.ForeignKey key) {
        return key.actions();
    }

    /** Whether foreign keys act on what Millrace writes. */
    default boolean enforcesForeignKeys(Connection connection) throws SQLException {
        return false;
    }

    /** Adds one that is missing, and marks it as Millrace's. */
    void addForeignKey(Connection connection, Tie key) throws SQLException;

    /** Makes the column number new rows, from the counter's next number on. {@code sharers} are all the copies that are to use that counter. */
    Numbering setCounter(
            Connection connection, Copy copy, Written column, Remainder.Counter counter, Set<TableName> sharers)
            throws SQLException;

    /** Takes what a source of the same engine has for a copy that Millrace created. Returns a note on each refusal. */
    default List<String> complete(Connection connection, Copy copy, Definition definition, Remainder remainder)
            throws SQLException {
        return List.of();
    }

    /** The steps that set the counters which have names of their own, by what each does. */
    default Map<String, Sql.Action> otherCounters(Connection connection, Remainder remainder, Set<TableName> copies) {
        return Map.of();
    }
}
