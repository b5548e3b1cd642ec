package millrace.postgres.source;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import millrace.api.data.Table;
import millrace.api.sync.Numbering;
import millrace.postgres.catalog.ColumnSequences;
import millrace.sql.Sql;

/** Reads which numbers a table's sequences will give. */
final class Sequences {
    private static final String OF_COLUMNS = "SELECT DISTINCT seqrelid::regclass::text, seqincrement, attname FROM "
            + ColumnSequences.JOINED + " WHERE attrelid = ?::int8::oid AND has_sequence_privilege(seqrelid, 'SELECT')";

    private Sequences() {}

    static List<Numbering> of(Connection connection, Table table, long oid) throws SQLException {
        return Sql.list(
                connection,
                OF_COLUMNS,
                row -> {
                    String name = row.getString(1);
                    long step = row.getLong(2);
                    return new Numbering(
                            table,
                            table.indexesOf(List.of(row.getString(3))).get(0),
                            Sql.one(
                                    connection,
                                    "SELECT last_value, is_called FROM " + name,
                                    state -> state.getLong(1) + (state.getBoolean(2) ? step : 0)),
                            step,
                            (next, by) -> "ALTER SEQUENCE " + name + " INCREMENT BY " + by + " RESTART WITH " + next);
                },
                oid);
    }
}
