package millrace.sql;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import millrace.api.data.Row;
import millrace.sql.match.Copy;
import millrace.sql.match.Written;
import org.jspecify.annotations.Nullable;

/** Reads a copy's written columns back, in the order of {@link Copy#columns()}. */
public interface CopyReader {
    /** Whether the column's cells come in the source's own encoding. If not, its values do. */
    default boolean isVerbatim(Written column) {
        return false;
    }

    /**
     * Returns false if the table was rewritten after the open transaction's snapshot.
     *
     * @param condition which rows, in SQL that may end with an order
     */
    boolean read(String condition, Sink rows) throws SQLException;

    /** Takes each row cell by cell. */
    interface Sink {
        void cell(Row row, int cell);

        void value(@Nullable Object value);

        void endRow();

        /** A row that has every column of the source's table, each of them verbatim. */
        void whole(Row row);
    }

    /** Reads one cell of a result. */
    @FunctionalInterface
    interface Cell {
        @Nullable
        Object read(ResultSet row, int column) throws SQLException;
    }

    /** For a query that has one result column for each of these cells. */
    static CopyReader of(Connection connection, String query, List<Cell> cells) {
        return (condition, rows) -> {
            try (Statement statement = connection.createStatement()) {
                statement.setFetchSize(256);
                try (ResultSet result = statement.executeQuery(query + " WHERE " + condition)) {
                    while (result.next()) {
                        for (int column = 0; column < cells.size(); column++) {
                            rows.value(cells.get(column).read(result, column + 1));
                        }
                        rows.endRow();
                    }
                }
            }
            return true;
        };
    }
}
