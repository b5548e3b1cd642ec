package millrace.mysql.binlog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import millrace.api.data.Table;
import millrace.mysql.session.Server;
import millrace.mysql.statement.Effect;
import millrace.mysql.statement.Indexing;
import org.jspecify.annotations.Nullable;

/** The statements that alter tables, read ahead of a stream. Each stretch of the log is read for them once. */
public final class DdlHistory {
    private static final long STRICT_MODES = 3L << 21;

    private final Server server;
    private final List<Entry> entries = new ArrayList<>();
    private @Nullable BinlogPosition first;
    private @Nullable BinlogPosition reached;

    /** One statement. In a {@code strict} session, it fails where it would otherwise change a value. */
    public record Entry(BinlogPosition end, Effect effect, boolean strict, String text) {}

    public DdlHistory(Server server) {
        this.server = server;
    }

    /** All after {@code from}, up to the context's end at least. */
    public List<Entry> after(BinlogPosition from, BinlogStream.Context context) {
        if (first == null || reached == null || !from.covers(first) || !reached.covers(from)) {
            entries.clear();
            reached = from;
        }
        first = from;
        entries.removeIf(entry -> from.covers(entry.end()));
        if (!reached.covers(context.end())) {
            reached = read(reached, context);
        }
        return List.copyOf(entries);
    }

    /** How far the last call read. */
    public BinlogPosition reached() {
        return requireNonNull(reached);
    }

    private BinlogPosition read(BinlogPosition from, BinlogStream.Context context) {
        BinlogPosition start = from.rereading(null);
        List<Entry> found = new ArrayList<>();
        try (Dump dump = Dump.from(
                        server,
                        start,
                        start.isInFileOf(requireNonNull(context.end().file()).server()));
                Groups groups = new Groups(start, context.end(), new TableMaps(List.of(), false))) {
            while (true) {
                byte[] event = dump.next();
                Groups.Group group = groups.take(event);
                if (group != null) {
                    collect(group, context, found);
                }
                BinlogPosition position =
                        group != null || Events.type(event) == Events.HEARTBEAT ? groups.position() : null;
                if (position != null && position.covers(context.end())) {
                    entries.addAll(found);
                    return position.rereading(null);
                }
            }
        }
    }

    private static void collect(Groups.Group group, BinlogStream.Context context, List<Entry> found) {
        try (Gathered events = requireNonNullElse(group.events(), new Gathered())) {
            for (byte[] event = events.next(); event != null; event = events.next()) {
                if (Events.isQuery(event)) {
                    Query query = Query.of(event);
                    Effect effect = query.effect(context.collations());
                    if (effect.alters() || !effect.indexing().equals(Indexing.NONE)) {
                        found.add(new Entry(
                                group.end().rereading(null),
                                effect,
                                (query.sqlMode() & STRICT_MODES) != 0,
                                Table.show(
                                        query.text(context.collations()).strip().replaceAll("\\s+", " "))));
                    }
                }
            }
        }
    }
}
