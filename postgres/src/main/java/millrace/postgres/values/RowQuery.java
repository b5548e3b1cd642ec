package millrace.postgres.values;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import millrace.api.data.Bytes;
import millrace.api.data.Column;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.postgres.session.Quote;
import millrace.sql.Sql;

/** Selects a table's cells in the form that its log uses. */
public final class RowQuery {
    /** A record's binary form starts with the number of fields, and its one field with a type. */
    private static final int RECORD_HEADER_BYTES = 8;

    private RowQuery() {}

    /** For a binary COPY. */
    public static String cells(Table table) {
        return table.columns().stream().map(RowQuery::cell).collect(joining(", "));
    }

    /** For an ordinary query, which cannot ask the driver for every type in binary. */
    public static String cellBytes(Table table) {
        return table.columns().stream().map(column -> asBytes(cell(column))).collect(joining(", "));
    }

    public static Row fromCellBytes(Table table, ResultSet result) throws SQLException {
        Bytes row = new Bytes(0);
        for (int column = 1; column <= table.columns().size(); column++) {
            byte[] record = result.getBytes(column);
            row.write(record, RECORD_HEADER_BYTES, record.length - RECORD_HEADER_BYTES);
        }
        return row.asRow();
    }

    /** A value's one cell, from its text. */
    public static Row cellOf(Connection connection, PostgresType type, String text) throws SQLException {
        String query = "SELECT " + asBytes(type.cellOf("v")) + " FROM (SELECT ?::text::" + type.baseDeclaration()
                + " AS v) given";
        byte[] record = Sql.one(connection, query, row -> row.getBytes(1), text);
        return new Row(record, RECORD_HEADER_BYTES, record.length);
    }

    private static String asBytes(String cell) {
        return "record_send(ROW(" + cell + "))";
    }

    private static String cell(Column column) {
        return ((PostgresType) column.type()).cellOf(Quote.name(column.name()));
    }
}
