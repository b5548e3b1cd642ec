package millrace.mysql.target;

import java.io.ByteArrayInputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.StringJoiner;
import millrace.api.data.Bytes;

/** Rows in the default format of LOAD DATA, which the driver sends from a stream. */
final class Lines implements Fields {
    private final Bytes out;

    Lines(int capacity) {
        out = new Bytes(capacity);
    }

    @Override
    public void write(byte[] bytes, int start, int end) {
        int written = start;
        for (int at = start; at < end; at++) {
            byte next = bytes[at];
            if (next == '\\' || next == '\t' || next == '\n') {
                out.write(bytes, written, at - written);
                out.writeByte('\\');
                written = at;
            }
        }
        out.write(bytes, written, end - written);
        out.writeByte('\t');
    }

    @Override
    public void writeNull() {
        out.writeByte('\\');
        out.writeByte('N');
        out.writeByte('\t');
    }

    @Override
    public boolean endRow() {
        out.cut(out.size() - 1);
        out.writeByte('\n');
        return true;
    }

    @Override
    public long send(Connection connection, String table, List<String> names, List<String> values) throws SQLException {
        StringJoiner fields = new StringJoiner(", ", "(", ")");
        StringJoiner conversions = new StringJoiner(", ", " SET ", "").setEmptyValue("");
        for (int place = 0; place < names.size(); place++) {
            if (values.get(place).equals("?")) {
                fields.add(names.get(place));
            } else {
                String variable = "@millrace_" + place;
                fields.add(variable);
                conversions.add(names.get(place) + " = " + values.get(place).replace("?", variable));
            }
        }
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement
                    .unwrap(org.mariadb.jdbc.Statement.class)
                    .setLocalInfileInputStream(new ByteArrayInputStream(out.array(), 0, out.size()));
            int count = statement.executeUpdate("LOAD DATA LOCAL INFILE 'millrace' INTO TABLE " + table
                    + " CHARACTER SET binary " + fields + conversions);
            // A duplicate key, too, is only a warning here.
            Warnings.refuse(statement, 0);
            return count;
        }
    }
}
