package millrace.mysql.binlog;

import java.util.BitSet;
import java.util.stream.IntStream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Operation;
import org.jspecify.annotations.Nullable;

/** The header that every event starts with, and the numbers of their types. An event is its bytes, without its checksum. */
final class Events {
    static final int HEADER_BYTES = 19;
    static final int LENGTH_AT = 9;

    static final int QUERY = 2;
    static final int ROTATE = 4;
    static final int FORMAT = 15;
    static final int XID = 16;
    static final int LOAD_QUERY = 18;
    static final int TABLE_MAP = 19;
    static final int INCIDENT = 26;
    static final int HEARTBEAT = 27;
    static final int MYSQL_GTID = 33;
    static final int ANONYMOUS_GTID = 34;
    static final int XA_PREPARE = 38;
    static final int PARTIAL_UPDATE = 39;
    static final int PAYLOAD = 40;
    static final int TAGGED_GTID = 42;
    static final int ANNOTATION = 160;
    static final int MARIADB_GTID = 162;
    static final int COMPRESSED_QUERY = 165;

    /** The first of three each, for inserts, updates and deletes. */
    private static final int ROWS_V1 = 23;

    private static final int ROWS_V2 = 30;
    private static final int COMPRESSED_ROWS_V1 = 166;
    private static final int COMPRESSED_ROWS_V2 = 169;

    /** A stop, a statement's text or context, a file for LOAD DATA, and the servers' own bookkeeping. */
    private static final BitSet CHANGING_NOTHING = new BitSet();

    private static final int FLAGS_AT = 17;
    private static final int OF_ITS_SESSION = 0x04;
    private static final int IGNORABLE = 0x80;

    static {
        IntStream.of(3, 5, 9, 11, 13, 14, 17, 28, 29, 35, 36, 37, 161, 163, 164).forEach(CHANGING_NOTHING::set);
    }

    private Events() {}

    static boolean isQuery(byte[] event) {
        return type(event) == QUERY || type(event) == COMPRESSED_QUERY;
    }

    static int type(byte[] event) {
        return event[4] & 0xFF;
    }

    static long seconds(byte[] event) {
        return new Cursor(event, 0).unsigned(Integer.BYTES);
    }

    static long server(byte[] event) {
        return new Cursor(event, 5).unsigned(Integer.BYTES);
    }

    /** The low 32 bits of the offset after it, or 0 if it does not say. */
    static long end(byte[] event) {
        return new Cursor(event, 13).unsigned(Integer.BYTES);
    }

    static Cursor body(byte[] event) {
        return new Cursor(event, HEADER_BYTES);
    }

    /** Of a table's description, or of its rows. */
    static long tableId(byte[] event) {
        return body(event).unsigned(6);
    }

    static boolean changesNothing(byte[] event) {
        return CHANGING_NOTHING.get(type(event)) || (event[FLAGS_AT] & IGNORABLE) != 0;
    }

    /** Whether a statement depends on its session, as it does if it names a temporary table. */
    static boolean isOfItsSession(byte[] event) {
        return (event[FLAGS_AT] & OF_ITS_SESSION) != 0;
    }

    /** Null if it is no type of rows. */
    static @Nullable Operation operation(int type) {
        int place = type
                - (type >= COMPRESSED_ROWS_V2
                        ? COMPRESSED_ROWS_V2
                        : type >= COMPRESSED_ROWS_V1 ? COMPRESSED_ROWS_V1 : type >= ROWS_V2 ? ROWS_V2 : ROWS_V1);
        return place == 0 ? Operation.INSERT : place == 1 ? Operation.UPDATE : place == 2 ? Operation.DELETE : null;
    }

    static boolean hasExtraData(int rowsType) {
        return rowsType >= COMPRESSED_ROWS_V2 || (rowsType >= ROWS_V2 && rowsType < COMPRESSED_ROWS_V1);
    }

    static boolean isCompressed(int type) {
        return type >= COMPRESSED_QUERY;
    }

    static ReplicationException malformed() {
        return unreadable("a malformed event");
    }

    static ReplicationException unreadable(String what) {
        return ReplicationException.stop(new Problem(
                null,
                "the source's log holds " + what + ", which Millrace cannot read",
                "report this, with the server's version. To go on, " + Problem.RELOAD_ALL));
    }
}
