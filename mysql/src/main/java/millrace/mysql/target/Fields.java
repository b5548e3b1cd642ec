package millrace.mysql.target;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A form in which the server takes many rows. It reads each field's bytes as the type of its column. */
interface Fields {
    void write(byte[] bytes, int start, int end);

    void writeNull();

    /** Returns false if the row cannot go in this form. */
    boolean endRow();

    /**
     * Inserts the rows, and returns how many the server took.
     *
     * @param values for each column, the expression that makes it of its field, which stands there as {@code ?}
     */
    long send(Connection connection, String table, List<String> names, List<String> values) throws SQLException;
}
