package millrace.mysql.binlog;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Operation;
import millrace.api.data.Transaction;
import org.jspecify.annotations.Nullable;

/**
 * Gathers events into the transactions that were committed.
 *
 * <p>The log can hold rows that were undone: before a ROLLBACK or a ROLLBACK TO, if the transaction also touched a table
 * that has none, and in an XA transaction, which is logged when it is prepared. So no row leaves here before its
 * transaction's end has been read, and a position names the start of the oldest XA transaction that is still open.
 */
final class Groups implements AutoCloseable {

    private static final int TO_MICROS = 1_000_000;

    private final String server;
    private final BinlogPosition endAtStart;
    private final TableMaps tables;
    private final Map<String, Prepared> prepared = new LinkedHashMap<>();

    private LogFile file;
    private long offset;
    private @Nullable Gtids gtids;

    /** Asked by GTID, a server leaves transactions out until it has caught up, so no offset can be resumed from. */
    private boolean seeking;

    private @Nullable Gathered open;
    private Opening opening = Opening.UNNUMBERED;
    private boolean endsWithOneStatement;
    private BinlogPosition before;

    private String xid = "";
    private @Nullable Group ended;
    private boolean anyEnded;
    private boolean metPartialUpdate;

    /**
     * A transaction that has ended.
     *
     * @param events null if it is an XA transaction whose rows lie before where reading began
     */
    record Group(@Nullable Gathered events, BinlogPosition end, Transaction transaction) {}

    private record Prepared(Gathered events, BinlogPosition before) {}

    Groups(BinlogPosition start, BinlogPosition endAtStart, TableMaps tables) {
        this.server = requireNonNull(endAtStart.file()).server();
        this.endAtStart = endAtStart;
        this.tables = tables;
        this.seeking = !start.isInFileOf(server);
        this.file = seeking ? new LogFile(server, "", 0, 0) : requireNonNull(start.file());
        this.offset = seeking ? 0 : start.offset();
        this.gtids = start.gtids();
        this.before = start;
    }

    /** Returns the transaction that the event ends, if it ends one. */
    @Nullable
    Group take(byte[] event) {
        try {
            place(event);
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            throw Events.malformed();
        }
        Group group = ended;
        ended = null;
        return group;
    }

    private void place(byte[] event) {
        int type = Events.type(event);
        Opening first = Opening.of(event);
        if (first != null) {
            begin(first);
            advance(event);
        } else if (type == Events.HEARTBEAT) {
            seeking &= !here().covers(endAtStart);
            // Until the next file has begun, a heartbeat has the offset of the last.
            offset = open == null && file.begun() != 0 && !seeking ? Math.max(offset, Events.end(event)) : offset;
        } else if (type == Events.ROTATE) {
            rotate(event);
        } else {
            advance(event);
            gather(event);
        }
    }

    /** Whether a followed table has had an update whose new rows lack a column. */
    boolean metPartialUpdate() {
        return metPartialUpdate;
    }

    /** How far the log has been read, or null inside a transaction. */
    @Nullable
    BinlogPosition position() {
        return open != null || (!seeking && file.begun() == 0) ? null : here();
    }

    private BinlogPosition here() {
        return new BinlogPosition(
                seeking ? null : file,
                seeking ? 0 : offset,
                gtids,
                prepared.isEmpty() ? null : prepared.values().iterator().next().before());
    }

    private void begin(Opening first) {
        abandon();
        before = here().rereading(null);
        open = new Gathered();
        opening = first;
        endsWithOneStatement = first.standalone();
    }

    /** A crash can leave a transaction unfinished at the end of a file. The server has undone it. */
    private void abandon() {
        if (open != null) {
            open.close();
            open = null;
        }
    }

    private void rotate(byte[] event) {
        Cursor body = Events.body(event);
        long start = body.unsigned(Long.BYTES);
        String name = body.text(event.length - body.at());
        if (!name.equals(file.name())) {
            abandon();
            file = new LogFile(server, name, 0);
            offset = Objects.checkIndex(start, 1L << Integer.SIZE);
        }
    }

    /** A header has the low 32 bits of an offset, and one transaction can make a file larger. */
    private void advance(byte[] event) {
        long end = Events.end(event);
        if (end != 0 && (Events.type(event) != Events.FORMAT || end > offset)) {
            offset += (end - offset) & 0xFFFFFFFFL;
        }
    }

    private void gather(byte[] event) {
        int type = Events.type(event);
        switch (type) {
            case Events.FORMAT -> checkFile(Events.seconds(event));
            case Events.PAYLOAD -> Payload.unpack(event, this::gather);
            case Events.QUERY, Events.COMPRESSED_QUERY -> statement(Query.of(event), event);
            case Events.XID -> end(open(), event);
            case Events.XA_PREPARE -> prepare(event);
            case Events.ANNOTATION -> open().addRows(event);
            case Events.TABLE_MAP -> {
                if (tables.describe(event) != null || tables.heirOf(event) != null) {
                    open().addRows(event);
                }
            }
            default -> other(event, type);
        }
    }

    private void other(byte[] event, int type) {
        if (Events.operation(type) != null || type == Events.PARTIAL_UPDATE) {
            if (tables.find(Events.tableId(event)) != null) {
                open().addRows(event);
                metPartialUpdate = metPartialUpdate
                        || (Events.operation(type) == Operation.UPDATE && new RowsHeader(event).isPartial());
            }
        } else if (!Events.changesNothing(event)) {
            // Whether it matters depends on where its transaction ends.
            if (open == null) {
                open = new Gathered();
                opening = Opening.UNNUMBERED;
                endsWithOneStatement = true;
            }
            keep(event);
        }
    }

    private void checkFile(long begun) {
        if (file.begun() != 0 && file.begun() != begun) {
            throw ReplicationException.stop(replaced(file));
        }
        file = file.begunAt(begun);
    }

    static Problem replaced(LogFile file) {
        return new Problem(
                null,
                "the source's log file " + file.name()
                        + " is not the one that this copy followed: the log was reset, or this is another server",
                "correct the source's address, or " + Problem.RELOAD_ALL);
    }

    private void statement(Query query, byte[] event) {
        if (query.is("BEGIN") || query.startsWith("XA START ")) {
            endsWithOneStatement = false;
        } else if (query.is("COMMIT")) {
            end(open(), event);
        } else if (query.is("ROLLBACK")) {
            open().rollBack();
            end(open(), event);
        } else if (query.startsWith("SAVEPOINT ")) {
            open().setSavepoint(query.after("SAVEPOINT "));
        } else if (query.startsWith("ROLLBACK TO ")) {
            open().rollBackTo(query.after("ROLLBACK TO "));
        } else if (query.startsWith("XA END ")) {
            xid = query.after("XA END ");
        } else if (query.startsWith("XA COMMIT ")) {
            Prepared found = prepared.remove(query.after("XA COMMIT "));
            end(found == null ? null : found.events(), event);
        } else if (query.startsWith("XA ROLLBACK ")) {
            Prepared found = prepared.remove(query.after("XA ROLLBACK "));
            Gathered undone = found == null ? open() : found.events();
            undone.rollBack();
            end(undone, event);
        } else {
            keep(event);
        }
    }

    private void keep(byte[] event) {
        if (opening.hasEffect()) {
            open().addStatement(event);
        }
        if (endsWithOneStatement) {
            end(open(), event);
        }
    }

    private void prepare(byte[] event) {
        boolean onePhase = Events.body(event).unsignedByte() != 0;
        if (!onePhase) {
            open().park();
            prepared.put(xid, new Prepared(open(), before));
        }
        end(onePhase ? open() : new Gathered(), event);
    }

    private void end(@Nullable Gathered events, byte[] last) {
        Gtids.Gtid gtid = opening.gtid();
        gtids = gtids == null || gtid == null ? null : gtids.then(gtid, !anyEnded);
        if (seeking && gtids == null) {
            throw ReplicationException.stop(new Problem(
                    null,
                    "the replica's log has a transaction out of order, or with a tag or no GTID, so the copy's place in it is lost",
                    Problem.RELOAD_ALL));
        }
        anyEnded = true;
        BinlogPosition position = here();
        ended = new Group(
                events,
                position,
                new Transaction(gtid == null ? 0 : gtid.number(), Events.seconds(last) * TO_MICROS, position));
        open = null;
    }

    private Gathered open() {
        if (open == null) {
            throw Events.unreadable("a change outside any transaction");
        }
        return open;
    }

    @Override
    public void close() {
        abandon();
        prepared.values().forEach(transaction -> transaction.events().close());
    }
}
