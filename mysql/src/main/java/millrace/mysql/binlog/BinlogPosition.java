package millrace.mysql.binlog;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Position;
import org.jspecify.annotations.Nullable;

/**
 * A place between two transactions. On one server, places compare by file and offset, which needs no trust in how
 * transactions were numbered. Across servers they compare by GTID.
 *
 * @param file null while a replica's log is being searched by GTID
 * @param gtids null if the server has none that can be used
 * @param restart where reading has to begin: before an XA transaction that is prepared and not ended here, or a change to the foreign keys of a table that is {@link Departing}
 */
public record BinlogPosition(
        @Nullable LogFile file,
        long offset,
        @Nullable Gtids gtids,
        @Nullable BinlogPosition restart) implements Position {
    private static final String RESTART = " rereading ";
    private static final Pattern STORED =
            Pattern.compile("(?:(.+):(\\d+) server=(\\S+) begun=(\\d+))? ?(?:gtids=(\\S*))?");

    public static BinlogPosition parse(String stored) {
        String[] halves = stored.split(RESTART, 2);
        Matcher parts = STORED.matcher(halves[0]);
        if (!parts.matches()) {
            throw ReplicationException.stop(Problem.ofOtherSource("a MySQL or MariaDB source"));
        }
        boolean placed = parts.group(1) != null;
        return new BinlogPosition(
                placed ? new LogFile(parts.group(3), parts.group(1), Long.parseLong(parts.group(4))) : null,
                placed ? Long.parseLong(parts.group(2)) : 0,
                parts.group(5) == null ? null : Gtids.parse(parts.group(5)),
                halves.length == 2 ? parse(halves[1]) : null);
    }

    /** Where reading has to begin, to go on from here. */
    public BinlogPosition firstNeeded() {
        return restart != null ? restart : this;
    }

    public BinlogPosition rereading(@Nullable BinlogPosition from) {
        return new BinlogPosition(file, offset, gtids, from);
    }

    /** Whether this server can be asked for it by file and offset. The request has 32 bits for an offset. */
    public boolean isInFileOf(String server) {
        return file != null && file.server().equals(server) && offset < 1L << Integer.SIZE;
    }

    public boolean isInSameLogAs(BinlogPosition other) {
        return file != null && other.file != null && file.isInSameLogAs(other.file);
    }

    @Override
    public boolean covers(Position position) {
        BinlogPosition other = (BinlogPosition) position;
        boolean numbered = gtids != null && other.gtids != null;
        // A file has the time of the statement that began it, which may be older than the file before.
        if (file != null
                && other.file != null
                && (numbered ? isInSameLogAs(other) : file.server().equals(other.file.server()))) {
            return file.number() != other.file.number() ? file.number() > other.file.number() : offset >= other.offset;
        }
        return gtids != null && other.gtids != null && gtids.covers(other.gtids);
    }

    @Override
    public String toString() {
        String place =
                file == null ? "" : file.name() + ":" + offset + " server=" + file.server() + " begun=" + file.begun();
        return (place + (gtids == null ? "" : " gtids=" + gtids)).strip() + (restart == null ? "" : RESTART + restart);
    }
}
