package millrace.sql.history;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import millrace.api.data.Sequence;
import millrace.sql.Dialect;
import millrace.sql.Sql;

/** A table's column of sequences, both as SQL names them. */
public record Sequences(Dialect.Control control, String table, String column) {
    /** A condition for the rows after one sequence, and up to another. */
    public String between(Sequence after, Sequence until) {
        return after(after) + " AND " + upTo(until);
    }

    public String after(Sequence sequence) {
        return column + " > " + control.literal(sequence.bytes());
    }

    public String upTo(Sequence sequence) {
        return column + " <= " + control.literal(sequence.bytes());
    }

    /** That of the row so many places on, among those that meet a condition. */
    public Optional<Sequence> nth(Connection connection, String condition, int skipped) throws SQLException {
        return first(connection, condition + " ORDER BY 1" + control.oneRow(skipped));
    }

    /** Zero if no row meets the condition. */
    public Sequence newest(Connection connection, String condition) throws SQLException {
        return first(connection, condition + " ORDER BY 1 DESC" + control.oneRow(0))
                .orElse(Sequence.ZERO);
    }

    private Optional<Sequence> first(Connection connection, String rest) throws SQLException {
        return Sql.list(
                        connection,
                        "SELECT " + column + " FROM " + table + " WHERE " + rest,
                        row -> Sequence.of(row.getBytes(1)))
                .stream()
                .findFirst();
    }
}
