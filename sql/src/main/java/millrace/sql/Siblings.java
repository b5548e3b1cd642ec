package millrace.sql;

import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;
import millrace.api.data.Table;
import millrace.api.target.Destination;
import millrace.api.target.RowFetcher;
import millrace.sql.history.Registrar;

/** What the appliers of one owner have in common. */
final class Siblings {
    final Map<Table, Destination> destinations;
    /** See {@link Registrar#publish}. */
    final Map<Table, String> feeds;

    final RowFetcher source;
    final ImageBuilders builders;

    /** Whether their tables catch up beside the others, so that their commits leave the position alone. */
    final boolean assist;

    /** The server's name for each one's session. */
    final Set<Long> sessions = ConcurrentHashMap.newKeySet();

    /** Whether marks are stored, which the next position has to remove. */
    final AtomicBoolean marked;

    /** Those that were opened beside the first. */
    final List<Connection> connections = new CopyOnWriteArrayList<>();

    final Suspects suspects = new Suspects();

    Siblings(
            List<Destination> destinations,
            RowFetcher source,
            int imageBuilders,
            boolean assist,
            boolean marked,
            Map<Table, String> feeds) {
        this.feeds = feeds;
        this.assist = assist;
        this.destinations = destinations.stream().collect(Collectors.toMap(Destination::table, Function.identity()));
        this.source = source;
        this.builders = new ImageBuilders(imageBuilders);
        this.marked = new AtomicBoolean(marked);
    }
}
