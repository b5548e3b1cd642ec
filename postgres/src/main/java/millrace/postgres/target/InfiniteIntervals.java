package millrace.postgres.target;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.target.Step;
import millrace.postgres.catalog.Types;
import millrace.postgres.values.PostgresType;
import millrace.sql.match.Copy;
import millrace.sql.match.Written;

/**
 * Keeps infinite intervals from a target before version 17, which would read their binary forms as 178 million years.
 *
 * @param columns those that need the search
 */
record InfiniteIntervals(List<Written> columns) {
    /** Each behind its length, as it stands in a cell, an array, a range and a composite alike. */
    private static final List<byte[]> FORMS = List.of(
            HexFormat.of().parseHex("00000010" + "7fffffffffffffff" + "7fffffff" + "7fffffff"),
            HexFormat.of().parseHex("00000010" + "8000000000000000" + "80000000" + "80000000"));

    static InfiniteIntervals of(Copy copy, Types ofTarget) {
        return new InfiniteIntervals(copy.columns().stream()
                .filter(column -> !ofTarget.hasInfiniteIntervals()
                        && column.type() instanceof PostgresType own
                        && own.infiniteIntervals())
                .toList());
    }

    void refuseIn(Step.Batch batch) throws SQLException {
        for (Written column : columns) {
            for (RowChange change : batch.changes()) {
                Row row = change.after();
                if (row != null && holdsOne(row, row.cell(column.index()))) {
                    throw new SQLException(
                            "column " + column.column().name()
                                    + " has an infinite interval, which needs PostgreSQL 17 or later at the target",
                            "22008");
                }
            }
        }
    }

    private static boolean holdsOne(Row row, int cell) {
        for (byte[] form : FORMS) {
            for (int at = cell; at + form.length <= row.next(cell); at++) {
                if (Arrays.equals(row.bytes(), at, at + form.length, form, 0, form.length)) {
                    return true;
                }
            }
        }
        return false;
    }
}
