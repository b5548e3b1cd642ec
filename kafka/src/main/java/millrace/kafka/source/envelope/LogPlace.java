package millrace.kafka.source.envelope;

/**
 * Where Debezium stood as it read a change. Several changes may have one place: the rows of a page that PostgreSQL's COPY fills, of a
 * binlog's event, or of a whole transaction where the binlog gives its events no positions, as when it is compressed.
 *
 * @param log tells one database's or server's places from another's
 * @param transaction PostgreSQL's id, or the number in a GTID, or 0
 * @param lastCommit in PostgreSQL, the end of the transaction before this one, or 0
 */
public record LogPlace(Kind kind, int log, long transaction, long lastCommit, long position) {
    public static final LogPlace UNKNOWN = new LogPlace(Kind.UNKNOWN, 0, 0, 0, 0);

    /** These names are stored. */
    public enum Kind {
        WAL,
        BINLOG,
        /** In a snapshot whose rows of this table may go on. They all have one position. */
        SNAPSHOT,
        UNKNOWN
    }

    public static LogPlace parse(String text) {
        String[] parts = text.split(":", -1);
        return new LogPlace(
                Kind.valueOf(parts[0]),
                Integer.parseInt(parts[1]),
                Long.parseLong(parts[2]),
                Long.parseLong(parts[3]),
                Long.parseLong(parts[4]));
    }

    /**
     * PostgreSQL sends transactions in the order of their commits, so its positions grow only within one. A binlog's positions are
     * another server's where the GTIDs go on and they do not.
     */
    public boolean isBefore(LogPlace other) {
        if (!sharesLogWith(other)) {
            return false;
        }
        if (kind == Kind.WAL && transaction != other.transaction) {
            return lastCommit < other.lastCommit;
        }
        return position < other.position && transaction <= other.transaction;
    }

    public boolean isAt(LogPlace other) {
        return sharesLogWith(other) && transaction == other.transaction && position == other.position;
    }

    private boolean sharesLogWith(LogPlace other) {
        return (kind == Kind.WAL || kind == Kind.BINLOG) && kind == other.kind && log == other.log;
    }

    @Override
    public String toString() {
        return kind + ":" + log + ":" + transaction + ":" + lastCommit + ":" + position;
    }
}
