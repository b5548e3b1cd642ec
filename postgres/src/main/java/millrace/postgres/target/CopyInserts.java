package millrace.postgres.target;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import millrace.api.data.Bytes;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.postgres.session.Quote;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Inserts by binary COPY, whose rows are laid out as ours are. */
final class CopyInserts {
    private static final byte[] SIGNATURE = {'P', 'G', 'C', 'O', 'P', 'Y', '\n', (byte) 0xFF, '\r', '\n', 0};
    private static final int SEND_BYTES = 64 << 10;

    private final Connection connection;
    private final Bytes buffer = new Bytes(SEND_BYTES);

    CopyInserts(Connection connection) {
        this.connection = connection;
    }

    static boolean suits(TargetTable table) {
        return !table.columns().isEmpty()
                && table.columns().stream().allMatch(column -> column.cast().isEmpty());
    }

    /** Returns how many rows went in. */
    long insert(TargetTable table, List<RowChange> changes) throws SQLException {
        String names = table.columns().stream().map(TargetColumn::name).collect(joining(", "));
        boolean[] written = new boolean[table.width()];
        table.columns().forEach(column -> written[column.index()] = true);
        int count = table.columns().size();
        CopyIn copy = connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("COPY " + Quote.name(table.relation().name()) + " (" + names + ") FROM STDIN BINARY");
        buffer.clear();
        buffer.write(SIGNATURE, 0, SIGNATURE.length);
        buffer.writeInt(0); // flags
        buffer.writeInt(0); // length of the header's extension
        for (RowChange change : changes) {
            Row row = change.newRow();
            buffer.writeShort(count);
            if (count == written.length) {
                // The server refuses the length that marks an absent cell, so none can slip through.
                append(copy, row.bytes(), row.start(), row.size());
            } else {
                for (int column = 0, cell = row.start(); column < written.length; column++, cell = row.next(cell)) {
                    if (written[column]) {
                        append(copy, row.bytes(), cell, row.next(cell) - cell);
                    }
                }
            }
        }
        buffer.writeShort(-1);
        copy.writeToCopy(buffer.array(), 0, buffer.size());
        return copy.endCopy();
    }

    private void append(CopyIn copy, byte[] bytes, int offset, int length) throws SQLException {
        if (buffer.size() + length > SEND_BYTES) {
            copy.writeToCopy(buffer.array(), 0, buffer.size());
            buffer.clear();
        }
        if (length > SEND_BYTES) {
            copy.writeToCopy(bytes, offset, length);
        } else {
            buffer.write(bytes, offset, length);
        }
    }
}
