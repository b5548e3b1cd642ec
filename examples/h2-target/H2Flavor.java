package example;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import millrace.jdbc.JdbcFlavor;
import millrace.sql.plain.Flavor;

/** What H2 does better than JDBC promises. */
final class H2Flavor extends JdbcFlavor {
    H2Flavor(Connection connection) throws SQLException {
        super(connection);
    }

    /** H2 counts the rows that each statement of a batch finds, so updates and deletes need not go one by one. */
    @Override
    public int[] run(PreparedStatement statement, List<Object[]> runs) throws SQLException {
        return Flavor.inOneBatch(this, statement, runs);
    }
}
