package millrace.stage;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Portable;
import millrace.api.data.Row;
import millrace.api.data.Sequence;
import millrace.api.data.Table;
import millrace.api.data.Transaction;
import millrace.api.data.Truncation;
import millrace.sql.Link;
import millrace.sql.Sql;
import millrace.sql.history.Feed;
import millrace.sql.history.HistorySql;
import millrace.sql.history.PortableRows;
import millrace.sql.history.StageTables;
import org.jspecify.annotations.Nullable;

/**
 * Gives one group's changes between two sequences, from one view of the stage.
 *
 * <p>It reads a page of every changed table, and sorts those into the source's order. A transaction that no page can hold goes
 * table by table. Condensed CCDs are consistent only at the end, so if one has changed, all is one transaction.
 */
final class Delivery {
    private static final int MOST_ROWS = 40_000;
    static final int LARGEST_QUOTA = MOST_ROWS / 2;
    private static final long MOST_BYTES = 16 << 20;

    /** A stored row, or with none a truncation at this time. */
    private record Item(
            Sequence commit,
            Sequence intent,
            FeedReader reader,
            @Nullable Row row,
            long micros) {}

    private final Link link;
    private final String group;
    private final List<FeedReader> exact = new ArrayList<>();
    private final List<FeedReader> net = new ArrayList<>();
    private final Map<String, FeedReader> truncatable = new HashMap<>();
    private final @Nullable HistorySql unitsOfWork;
    private final Consumer<Event> events;
    private final Map<Sequence, Long> times = new HashMap<>();
    private Synchpoints position;
    private @Nullable Transaction transaction;
    private Sequence open = Sequence.ZERO;
    /** How many rows of any one table a page is tried with. */
    private int quota;

    Delivery(
            Link link,
            String group,
            Map<FeedReader, Feed> changed,
            @Nullable HistorySql unitsOfWork,
            Synchpoints from,
            int quota,
            Consumer<Event> events) {
        this.quota = quota;
        this.link = link;
        this.group = group;
        this.unitsOfWork = changed.keySet().stream().anyMatch(FeedReader::isCd) ? unitsOfWork : null;
        this.position = from;
        this.events = events;
        changed.forEach((reader, feed) -> {
            (feed.condensed() ? net : exact).add(reader);
            // A complete CCD has a D for each row.
            if (feed.capture() != null
                    && (!feed.complete() || reader.table.key().isEmpty())) {
                truncatable.put(feed.id(), reader);
            }
        });
    }

    /**
     * Ends with a commit, and returns its position. If that may come before the head, it gives one page, and ends the view first:
     * a subscriber that waits for its target then holds up nothing at the stage.
     */
    Synchpoints run(Sequence head) throws SQLException {
        Sequence from = position.of(group);
        Sequence at = from;
        while (head.isAfter(at) && (at.equals(from) || !net.isEmpty())) {
            at = page(at, head);
        }
        for (FeedReader reader : net) {
            stream(reader, from, head, List.of());
        }
        commit(at);
        return position;
    }

    int quota() {
        return quota;
    }

    /** Returns how far it has come, which is nowhere if the page proved too large. */
    private Sequence page(Sequence from, Sequence head) throws SQLException {
        Sequence beyond = nth(from, head, quota);
        boolean single = beyond != null && beyond.equals(nth(from, head, 0));
        Sequence to = beyond == null ? head : single ? beyond : beyond.previous();
        readTimes(from, to);
        List<Item> truncations = truncations(from, to);
        Page page = new Page(truncations);
        for (FeedReader reader : exact) {
            page.fill(reader, range(reader, from, to));
        }
        if (!page.isOverfull()) {
            quota = page.items.size() < MOST_ROWS / 4 && page.bytes < MOST_BYTES / 4
                    ? Math.min(2 * quota + 1, LARGEST_QUOTA)
                    : quota;
            if (net.isEmpty()) {
                link.connection.commit();
            }
            page.items.sort(Comparator.comparing(Item::commit).thenComparing(Item::intent));
            page.items.forEach(this::give);
        } else if (single) {
            for (FeedReader reader : Stream.concat(exact.stream(), net.stream()).toList()) {
                List<Item> own = truncations.stream()
                        .filter(item -> item.reader().equals(reader))
                        .toList();
                if (net.contains(reader)) {
                    own.forEach(this::give);
                } else {
                    stream(reader, from, to, own);
                }
            }
        } else {
            quota /= 4;
            return from;
        }
        return to;
    }

    private static final class Page {
        final List<Item> items;
        long bytes;

        Page(List<Item> first) {
            this.items = new ArrayList<>(first);
        }

        void fill(FeedReader reader, String range) throws SQLException {
            if (!isOverfull()) {
                reader.read(range + " LIMIT " + (MOST_ROWS + 1), row -> {
                    if (!isOverfull()) {
                        bytes += row.size();
                        items.add(item(reader, row));
                    }
                });
            }
        }

        boolean isOverfull() {
            return items.size() > MOST_ROWS || bytes > MOST_BYTES;
        }
    }

    /** The least sequence that comes after so many rows of any one table, if some table has more. */
    private @Nullable Sequence nth(Sequence from, Sequence head, int rows) throws SQLException {
        List<Sequence> found = new ArrayList<>();
        for (FeedReader reader : exact) {
            reader.sql
                    .sequences()
                    .nth(link.connection, range(reader, from, head), rows)
                    .ifPresent(found::add);
        }
        if (unitsOfWork != null) {
            unitsOfWork
                    .sequences()
                    .nth(link.connection, unitsOfWork.sequences().between(from, head), rows)
                    .ifPresent(found::add);
        }
        return found.stream().min(Comparator.naturalOrder()).orElse(null);
    }

    private String range(FeedReader reader, Sequence from, Sequence to) {
        return reader.sql.sequences().between(from.max(reader.since.of(group)), to);
    }

    private void readTimes(Sequence from, Sequence to) throws SQLException {
        times.clear();
        if (unitsOfWork != null) {
            Table table = unitsOfWork.copy().destination().table();
            PortableRows.read(
                    link.connection,
                    link.dialect,
                    unitsOfWork.copy(),
                    unitsOfWork.sequences().between(from, to),
                    row -> times.put(
                            Sequence.of((byte[]) requireNonNull(table.value(row, 0))),
                            Portable.epochMicros((LocalDateTime) requireNonNull(table.value(row, 1)))));
        }
    }

    private List<Item> truncations(Sequence from, Sequence to) throws SQLException {
        List<Item> items = new ArrayList<>();
        if (!truncatable.isEmpty()) {
            Sql.each(
                    link.connection,
                    "SELECT * FROM " + new StageTables(link.dialect).truncations
                            + " WHERE ibmsnap_commitseq > ? AND ibmsnap_commitseq <= ? ORDER BY 2, 3",
                    row -> {
                        FeedReader reader = truncatable.get(row.getString(1));
                        Sequence commit = Sequence.of(row.getBytes(2));
                        if (reader != null && commit.isAfter(reader.since.of(group))) {
                            items.add(new Item(commit, Sequence.of(row.getBytes(3)), reader, null, row.getLong(4)));
                        }
                    },
                    from.bytes(),
                    to.bytes());
        }
        return items;
    }

    /** Gives a table's rows as they come, with its truncations in their places. */
    private void stream(FeedReader reader, Sequence from, Sequence to, List<Item> truncations) throws SQLException {
        Deque<Item> waiting = new ArrayDeque<>(truncations);
        String order =
                " ORDER BY " + reader.sql.column(HistorySql.SEQUENCE) + ", " + reader.sql.column(HistorySql.INTENT);
        reader.read(range(reader, from, to) + order, row -> {
            Item item = item(reader, row);
            while (!waiting.isEmpty() && item.intent().isAfter(waiting.element().intent())) {
                give(waiting.remove());
            }
            give(item);
        });
        waiting.forEach(this::give);
    }

    private static Item item(FeedReader reader, Row row) {
        return new Item(
                reader.sequenceIn(row, HistorySql.SEQUENCE),
                reader.sequenceIn(row, HistorySql.INTENT),
                reader,
                row,
                reader.isCd() ? 0 : reader.timeIn(row));
    }

    private void give(Item item) {
        Row row = item.row();
        Long micros = row != null && item.reader().isCd() ? times.get(item.commit()) : Long.valueOf(item.micros());
        if (micros == null) {
            return;
        }
        if (transaction == null || !item.commit().equals(open)) {
            if (transaction != null && net.isEmpty()) {
                commit(open);
            }
            open = item.commit();
            transaction = new Transaction(open.high(), micros, new Synchpoints(Map.of(group, open)));
        }
        Event event = row == null
                ? new Truncation(Truncation.Emptied.whole(List.of(item.reader().table)), transaction)
                : item.reader().change(row, transaction);
        if (event != null) {
            events.accept(event);
        }
    }

    private void commit(Sequence at) {
        position = position.with(group, at);
        events.accept(new Commit(position, transaction == null ? Sql.nowMicros() : transaction.commitEpochMicros()));
    }
}
