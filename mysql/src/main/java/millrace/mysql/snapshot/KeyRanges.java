package millrace.mysql.snapshot;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import millrace.api.data.Column;
import millrace.api.data.Table;
import millrace.mysql.session.Server;
import millrace.mysql.values.Form;
import millrace.mysql.values.MysqlType;
import millrace.sql.Sql;

/** Divides a table by the first column of its key. The server does all comparing, so its collation needs no imitating. */
final class KeyRanges {
    private KeyRanges() {}

    /** Ascending literals, one fewer than the parts. None if the table cannot be divided. */
    static List<String> bounds(Connection connection, Table table, long rows, int parts) throws SQLException {
        if (table.key().isEmpty()) {
            return List.of();
        }
        MysqlType type = (MysqlType) first(table).type();
        String column = Server.quote(first(table).name());
        String from = " FROM " + Server.quote(table.name().name());
        if (type.column().isInteger()) {
            return Sql.one(
                    connection,
                    "SELECT coalesce(min(" + column + "), 0), coalesce(max(" + column + "), 0)" + from,
                    row -> evenly(row.getBigDecimal(1), row.getBigDecimal(2), parts));
        }
        // An ENUM sorts by its numbers and compares by its labels.
        if ((type.form() != Form.TEXT && type.form() != Form.BYTES)
                || type.column().hasLabels()) {
            return List.of();
        }
        List<String> bounds = new ArrayList<>();
        String prefix = type.form() == Form.TEXT ? "_" + type.column().charset() + " X'" : "X'";
        String suffix = type.form() == Form.TEXT ? "' COLLATE " + type.column().collation() : "'";
        for (boolean more = true; more && bounds.size() < parts - 1; ) {
            String after = bounds.isEmpty() ? "" : " WHERE " + column + " > " + bounds.get(bounds.size() - 1);
            more = bounds.addAll(Sql.list(
                    connection,
                    "SELECT hex(" + column + ")" + from + after + " ORDER BY " + column + " LIMIT 1 OFFSET "
                            + rows / parts,
                    row -> prefix + row.getString(1) + suffix));
        }
        return bounds;
    }

    /** The condition for one of the parts. */
    static String between(Table table, List<String> bounds, int part) {
        if (bounds.isEmpty()) {
            return "true";
        }
        String column = Server.quote(first(table).name());
        return (part == 0 ? "true" : column + " >= " + bounds.get(part - 1)) + " AND "
                + (part == bounds.size() ? "true" : column + " < " + bounds.get(part));
    }

    private static List<String> evenly(BigDecimal least, BigDecimal most, int parts) {
        BigDecimal step = most.subtract(least).divideToIntegralValue(BigDecimal.valueOf(parts));
        return IntStream.range(1, parts)
                .mapToObj(part ->
                        least.add(step.multiply(BigDecimal.valueOf(part))).toPlainString())
                .distinct()
                .toList();
    }

    private static Column first(Table table) {
        return table.columns().get(table.keyInOrder().get(0));
    }
}
