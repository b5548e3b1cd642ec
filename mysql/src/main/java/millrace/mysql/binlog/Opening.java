package millrace.mysql.binlog;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the event that begins a transaction says of it.
 *
 * @param gtid null if it has none that a position can hold
 * @param standalone whether it ends with its first statement, unless that is a BEGIN
 * @param hasEffect false for the start and the rollback of an ALTER in two phases, which have the same text as its commit
 */
record Opening(Gtids.@Nullable Gtid gtid, boolean standalone, boolean hasEffect) {
    static final Opening UNNUMBERED = new Opening(null, true, true);

    private static final int STANDALONE = 0x01;
    private static final int HAS_COMMIT_ID = 0x02;
    private static final int HAS_XID = 0x40 | 0x80;

    /** In the flags that come last. */
    private static final int STARTS_OR_UNDOES_ALTER = 0x02 | 0x08;

    /** Null for an event that begins none. */
    static @Nullable Opening of(byte[] event) {
        return switch (Events.type(event)) {
            case Events.MARIADB_GTID -> ofMariaDb(event);
            case Events.MYSQL_GTID -> ofMysql(Events.body(event));
            case Events.ANONYMOUS_GTID, Events.TAGGED_GTID -> UNNUMBERED;
            default -> null;
        };
    }

    private static Opening ofMariaDb(byte[] event) {
        Cursor body = Events.body(event);
        long number = body.unsigned(Long.BYTES);
        Gtids.Gtid gtid = new Gtids.Gtid(Long.toString(body.unsigned(Integer.BYTES)), Events.server(event), number);
        int flags = body.unsignedByte();
        body.skip((flags & HAS_COMMIT_ID) == 0 ? 0 : Long.BYTES);
        int more = (flags & HAS_XID) == 0 && body.hasMore() ? body.unsignedByte() : 0;
        return new Opening(gtid, (flags & STANDALONE) != 0, (more & STARTS_OR_UNDOES_ALTER) == 0);
    }

    private static Opening ofMysql(Cursor body) {
        body.skip(1); // whether it may hold statements
        UUID server = new UUID(body.bigEndian(Long.BYTES), body.bigEndian(Long.BYTES));
        return new Opening(new Gtids.Gtid(server.toString(), -1, body.unsigned(Long.BYTES)), true, true);
    }
}
