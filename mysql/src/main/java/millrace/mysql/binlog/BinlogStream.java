package millrace.mysql.binlog;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.function.IntFunction;
import millrace.api.connector.Problem;
import millrace.api.data.Event;
import millrace.api.data.Micros;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.ChangeStream;
import millrace.api.source.Interest;
import millrace.mysql.session.Server;
import millrace.mysql.values.CodePage;
import org.jspecify.annotations.Nullable;

/** The committed transactions of a server's log. The server keeps its log by time, and takes no acknowledgement. */
public final class BinlogStream implements ChangeStream {
    /** With this much unread, the source writes faster than we read. */
    private static final int BEHIND_BYTES = 48 << 10;

    private static final int EVENTS_IN_A_TURN = 2_000;

    private final Server server;
    private final Map<Table, Interest> tables;
    private final Context context;
    private volatile Dump dump;
    private volatile Decoder decoder;
    private boolean mayReread;
    private boolean idle;

    /**
     * What reading needs from the rest of the source.
     *
     * @param end where the log ends as reading begins
     * @param ignoresCase whether the server takes two tables' names for one if they differ only in case
     * @param collations gives the character set of a collation, by its number
     */
    public record Context(
            BinlogPosition end, boolean ignoresCase, Unlogged unlogged, IntFunction<CodePage> collations) {
        /** Equal for names that the server takes for one. */
        public TableName fold(TableName name) {
            return TableMaps.fold(name, ignoresCase);
        }
    }

    public BinlogStream(Server server, BinlogPosition from, Map<Table, Interest> tables, Context context) {
        this.server = server;
        this.tables = tables;
        this.context = context;
        this.decoder = new Decoder(from, tables, context);
        this.dump = open(from, false);
        this.mayReread = server.isMariaDb();
    }

    private Dump open(BinlogPosition from, boolean annotated) {
        BinlogPosition first = from.firstNeeded();
        return Dump.from(
                server,
                first,
                first.isInFileOf(requireNonNull(context.end().file()).server()),
                annotated);
    }

    /** Statements' texts can double what is read, so they are asked for only once a row needs one. None of its transaction has left yet. */
    private void rereadAnnotated() {
        BinlogPosition from = decoder.handOver();
        mayReread = false;
        dump.close();
        decoder.close();
        decoder = new Decoder(from, tables, context);
        dump = open(from, true);
    }

    /** The problem of a file that has the name of the one in a position, and is another. */
    public static Problem replaced(LogFile file) {
        return Groups.replaced(file);
    }

    @Override
    public synchronized @Nullable Event next() {
        for (int read = 0; read < EVENTS_IN_A_TURN; read++) {
            Event ready = decoder.poll();
            if (ready != null) {
                return ready;
            }
            byte[] event = dump.next();
            decoder.take(event);
            if (mayReread && decoder.metPartialUpdate()) {
                rereadAnnotated();
            }
            idle = Events.type(event) == Events.HEARTBEAT;
            if (idle) {
                return decoder.progress(Micros.now());
            }
        }
        // Lets the caller look up during a long transaction.
        return null;
    }

    @Override
    public boolean behind() {
        return !idle && (dump.waiting() >= BEHIND_BYTES || !decoder.delivered().covers(context.end()));
    }

    @Override
    public synchronized void skipUntilCommit(Table kept) {
        decoder.skipUntilCommit(kept);
    }

    @Override
    public void acknowledge(Position durable) {
        // Nothing that a reader says makes the server keep or discard its log.
    }

    @Override
    public void close() {
        dump.close();
        synchronized (this) {
            mayReread = false;
            // It may have been opened anew meanwhile.
            dump.close();
            decoder.close();
        }
    }
}
