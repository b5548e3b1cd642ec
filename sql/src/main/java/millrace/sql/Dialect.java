package millrace.sql;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Census;
import millrace.api.data.Edit;
import millrace.api.data.Table;
import millrace.api.data.ValueType;
import millrace.api.source.Definition;
import millrace.api.target.Inspection;
import millrace.api.target.Mapping;
import millrace.api.target.Pace;
import millrace.sql.alter.Grammar;
import millrace.sql.match.Copy;
import millrace.sql.values.Texts;
import org.jspecify.annotations.Nullable;

/** What one SQL engine does its own way. An instance serves one database, from any thread. */
public interface Dialect extends AutoCloseable {
    /** A connection with auto-commit off, and every setting pinned that changes how a value is read. */
    Connection connect() throws SQLException;

    /** Puts a failure into words, and says whether it is transient, a refused change or fatal. */
    ReplicationException translate(SQLException failure, String doing);

    /** Whether a row broke a unique constraint. */
    boolean isDuplicateKey(SQLException failure);

    /** Whether a failure of what was sent without waiting may be one that compensation mends. */
    default boolean isDisagreement(SQLException failure) {
        return isDuplicateKey(failure);
    }

    boolean hasSavepoints();

    Pace pace();

    /** See {@link millrace.api.target.Target#mayHideTables}. */
    default boolean mayHideTables() {
        return false;
    }

    /** See {@link millrace.api.sync.SyncTables#expectLocalWrites}. */
    default void expectLocalWrites() {}

    Control control();

    Tables tables();

    /** Ends every connection that it opened. */
    @Override
    void close();

    /** Millrace's own tables and locks. */
    interface Control {
        String identity(Connection connection) throws SQLException;

        /** How SQL names one of the control tables. */
        String name(String table);

        /** The type of one of their columns. Texts compare exactly. */
        String declare(ValueType type);

        /** What follows the columns of a new table. */
        default String tableOptions() {
            return "";
        }

        boolean exists(Connection connection, String table) throws SQLException;

        /** Whether one that does not seem to exist may only be hidden from the user. */
        default boolean mayBeHidden(Connection connection, String table) {
            return false;
        }

        /** Makes room for the control tables, and does work on them that no other may do meanwhile. It may commit. */
        void setUp(Connection connection, Sql.Action work) throws SQLException;

        /** Takes a lock that lasts as long as the dialect's first connection, unless another has it. */
        boolean tryLock(Connection connection, String replication) throws SQLException;

        boolean isLocked(Connection connection, String replication) throws SQLException;

        /** What follows an ORDER BY, to give only the row that comes after so many. */
        default String oneRow(int skipped) {
            return " LIMIT 1 OFFSET " + skipped;
        }

        /** Has the open transaction read along indexes, in their order. A stage's tables grow and shrink faster than their statistics. */
        default void followIndexes(Connection connection) throws SQLException {}

        /** How SQL spells these bytes. */
        default String literal(byte[] bytes) {
            return "X'" + HexFormat.of().formatHex(bytes) + "'";
        }

        /** How SQL spells a value that a column's holder gave, to compare that column with. */
        default String comparand(Object value) {
            return value instanceof byte[] bytes
                    ? literal(bytes)
                    : "'" + Texts.print(value).replace("'", "''") + "'";
        }

        /** Whether a backup can take the database's place without ending its connections. */
        default boolean isRestoredInPlace() {
            return false;
        }

        /** Whether DDL is part of a transaction. */
        default boolean undoesDdl() {
            return false;
        }

        /** Has the transaction that is about to begin see one state of the database. */
        default void beginView(Connection connection) throws SQLException {}

        /** Readies a transaction that has not begun, and that will read before it writes. */
        default void intendToWrite(Connection connection) throws SQLException {}

        /** Makes the open transaction's commit wait until it would survive a crash, if some commits do not. */
        default void makeDurable(Connection connection) throws SQLException {}

        /** Waits until all commits so far would survive a crash, if {@link #makeDurable} cannot see to that. */
        default void awaitDurable(Connection connection) throws SQLException {}

        /** The server's number for the connection's session. Only an engine with several writers needs one. */
        default long session(Connection connection) throws SQLException {
            return 0;
        }

        /** Whether one of these sessions waits, directly or through others, for a lock that this connection holds. */
        default boolean holdsUp(Connection connection, Set<Long> sessions) throws SQLException {
            return sessions.size() > 1;
        }
    }

    /** The user's tables. */
    interface Tables {
        Inspection inspect(Connection connection, List<Mapping> mappings) throws SQLException;

        /** A table's copy as the latest {@link #inspect} found it, or null if that found none that can be used. */
        @Nullable
        Copy find(Table table);

        default Copy copy(Table table) {
            return requireNonNull(find(table));
        }

        /** In words, each session or subscription that is seen to write to it. */
        List<String> otherWriters(Connection connection, Copy copy) throws SQLException;

        /** See {@link millrace.api.target.Target#census}. */
        Optional<Census> census(Connection connection, Copy copy) throws SQLException;

        boolean holdsRows(Connection connection, Copy copy) throws SQLException;

        /** See {@link millrace.api.target.Loader#create}. */
        List<String> create(Connection connection, Mapping mapping, Definition definition) throws SQLException;

        /** See {@link millrace.api.target.Loader#index}. */
        List<String> index(Connection connection, Mapping mapping, Definition definition) throws SQLException;

        Grammar grammar();

        /** The type that each of a copy's columns gets if it is added now. */
        default List<String> declare(Mapping mapping, Definition definition) {
            return grammar().declareBare(mapping.table());
        }

        /** See {@link millrace.api.target.Alterer#prepareTypes}. */
        default List<String> prepareTypes(Connection connection, Definition definition, List<Edit> edits)
                throws SQLException {
            return List.of();
        }

        /** Brings what only this engine has, such as partitions, in line with a definition. Rows may go unless it has to keep them. */
        default void redefine(Connection connection, Copy copy, Definition definition, boolean keepRows)
                throws SQLException {}

        /** How to read a copy's rows back. Null if they cannot be compared with the source's cells in their present form. */
        @Nullable
        CopyReader reader(Connection connection, Copy copy);

        /** Deletes by the values of the key, and returns how many rows went. */
        int delete(Connection connection, Copy copy, List<Object> key) throws SQLException;

        Succession succession();

        /** Writes to the tables as the latest {@link #inspect} found them. */
        BatchWriter writer(Connection connection);
    }
}
