package millrace.mysql.target;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import millrace.api.data.Bytes;
import org.mariadb.jdbc.client.Client;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.export.Prepare;
import org.mariadb.jdbc.message.client.PreparePacket;
import org.mariadb.jdbc.message.server.OkPacket;

/**
 * Rows as MariaDB's COM_STMT_BULK_EXECUTE takes them. Each field has its length in front, so the server need not look at
 * every byte as it does in LOAD DATA. The driver's own batches would make an object of each value.
 */
final class Packets implements Fields {
    private static final int COMMAND = 0xFA;
    private static final short TYPES_FOLLOW = 128;
    private static final short BLOB = 252;
    private static final int VALUE_FOLLOWS = 0;
    private static final int IS_NULL = 1;

    /** A length below this is one byte. A longer one is a marker and three bytes. */
    private static final int SHORT_LENGTH = 251;

    private static final int THREE_BYTES_FOLLOW = 253;

    /** A packet ends with the row that passes this. The driver's next size of buffer after 128 KiB is 1 MiB, and then 16. */
    private static final int PACKET_BYTES = 96 << 10;

    private static final int LONGEST_PACKET = 1000 << 10;

    private final Bytes out;
    private final List<Integer> starts = new ArrayList<>(List.of(0));

    /** A statement that the server has prepared. */
    private record Prepared(Client client, Prepare statement) implements AutoCloseable {
        @Override
        public void close() throws SQLException {
            statement.close(client);
        }
    }

    Packets(int capacity) {
        out = new Bytes(capacity);
    }

    /** Whether a row of about this size fits into any packet. */
    static boolean hasRoomFor(int rowBytes) {
        return rowBytes < LONGEST_PACKET - PACKET_BYTES;
    }

    @Override
    public void write(byte[] bytes, int from, int end) {
        int length = Math.min(end - from, LONGEST_PACKET);
        out.writeByte(VALUE_FOLLOWS);
        if (length < SHORT_LENGTH) {
            out.writeByte(length);
        } else {
            out.writeInt(Integer.reverseBytes(length << Byte.SIZE | THREE_BYTES_FOLLOW));
        }
        // A value that is cut here fills a packet by itself, and so its row is refused.
        out.write(bytes, from, length);
    }

    @Override
    public void writeNull() {
        out.writeByte(IS_NULL);
    }

    @Override
    public boolean endRow() {
        int size = out.size() - lastStart();
        if (size >= PACKET_BYTES) {
            starts.add(out.size());
        }
        return size < LONGEST_PACKET;
    }

    @Override
    public long send(Connection connection, String table, List<String> names, List<String> values) throws SQLException {
        Client client = connection.unwrap(org.mariadb.jdbc.Connection.class).getClient();
        PreparePacket insert = new PreparePacket("INSERT INTO " + table + " (" + String.join(", ", names) + ") VALUES ("
                + String.join(", ", values) + ")");
        try (Prepared prepared =
                new Prepared(client, (Prepare) client.execute(insert, false).get(0))) {
            int id = prepared.statement().getStatementId();
            return client.execute((writer, context) -> writeAll(writer, id, names.size()), false).stream()
                    .mapToLong(answer -> ((OkPacket) answer).getAffectedRows())
                    .sum();
        }
    }

    private int lastStart() {
        return starts.get(starts.size() - 1);
    }

    /** Sends them without waiting, and returns how many answers are due. */
    private int writeAll(Writer writer, int statement, int fields) throws IOException {
        int packets = lastStart() == out.size() ? starts.size() - 1 : starts.size();
        for (int packet = 0; packet < packets; packet++) {
            writer.initPacket();
            writer.writeByte(COMMAND);
            writer.writeInt(statement);
            writer.writeShort(TYPES_FOLLOW);
            for (int field = 0; field < fields; field++) {
                writer.writeShort(BLOB);
            }
            int from = starts.get(packet);
            writer.writeBytes(
                    out.array(), from, (packet + 1 < starts.size() ? starts.get(packet + 1) : out.size()) - from);
            writer.flush();
        }
        return packets;
    }
}
