package millrace.stage;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Micros;
import millrace.api.data.Portable;
import millrace.api.data.Row;
import millrace.api.data.Sequence;
import millrace.api.data.Table;
import millrace.api.data.Transaction;
import millrace.api.data.Truncation;
import millrace.api.spool.Spool;
import millrace.sql.Link;
import millrace.sql.Sql;
import millrace.sql.history.Feed;
import millrace.sql.history.HistorySql;
import millrace.sql.history.PortableRows;
import millrace.sql.history.Sequences;
import millrace.sql.history.StageTables;
import org.jspecify.annotations.Nullable;

/**
 * Gives one group's changes between two sequences, from one view of the stage.
 *
 * <p>It reads a page of every changed table, and sorts those into the source's order. Condensed CCDs are consistent only at the end,
 * so if one has changed, all is one transaction. That, and a transaction which no page can hold, goes through a {@link Spool}. Either
 * way the view ends before anything is given, so a subscriber that waits for its target holds up nothing at the stage.
 */
final class Delivery {
    private static final int SPOOL_BYTES = 4 << 20;
    private static final int MOST_ROWS = 40_000;
    static final int LARGEST_QUOTA = MOST_ROWS / 2;
    private static final long MOST_BYTES = 16 << 20;

    private static final Comparator<Item> IN_ORDER =
            Comparator.comparing(Item::commit).thenComparing(Item::intent);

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

    /** Ends with a commit, which may come before the head, and returns its position. */
    Synchpoints run(Sequence head) throws SQLException {
        Sequence from = position.of(group);
        Sequence at = net.isEmpty() ? from : spool(from, head);
        while (at.equals(from)) {
            at = page(from, head);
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
        Page page = new Page(truncations(from, to));
        for (FeedReader reader : exact) {
            page.fill(reader, range(reader, from, to));
        }
        if (page.isOverfull() && single) {
            return spool(from, to);
        }
        if (page.isOverfull()) {
            quota /= 4;
            return from;
        }
        quota = page.items.size() < MOST_ROWS / 4 && page.bytes < MOST_BYTES / 4
                ? Math.min(2 * quota + 1, LARGEST_QUOTA)
                : quota;
        List<Row> units = new ArrayList<>();
        readUnits(from, to, units::add);
        link.connection.commit();
        page.items.sort(IN_ORDER);
        give(page.items.iterator(), units.iterator());
        return to;
    }

    private Sequence spool(Sequence from, Sequence to) throws SQLException {
        try (Spool spool = new Spool(SPOOL_BYTES)) {
            List<Iterator<Item>> runs =
                    new ArrayList<>(List.of(truncations(from, to).iterator()));
            for (FeedReader reader : Stream.concat(exact.stream(), net.stream()).toList()) {
                reader.read(range(reader, from, to) + reader.sql.inOrder(), spool::add);
                Iterator<Row> rows = spool.endRun().iterator();
                runs.add(new Iterator<>() {
                    @Override
                    public boolean hasNext() {
                        return rows.hasNext();
                    }

                    @Override
                    public Item next() {
                        return item(reader, rows.next());
                    }
                });
            }
            readUnits(from, to, spool::add);
            link.connection.commit();
            give(new Merge<>(runs, IN_ORDER), spool.endRun().iterator());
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
        return reader.sql.sequences().between(reader.after(from), to);
    }

    /** In order. */
    private void readUnits(Sequence from, Sequence to, Consumer<Row> rows) throws SQLException {
        if (unitsOfWork != null) {
            Sequences sequences = unitsOfWork.sequences();
            PortableRows.read(
                    link.connection,
                    link.dialect,
                    unitsOfWork.copy(),
                    sequences.between(from, to) + " ORDER BY " + sequences.column(),
                    rows);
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
                        if (reader != null && commit.isAfter(reader.after(from))) {
                            items.add(new Item(commit, Sequence.of(row.getBytes(3)), reader, null, row.getLong(4)));
                        }
                    },
                    from.bytes(),
                    to.bytes());
        }
        return items;
    }

    private static Item item(FeedReader reader, Row row) {
        return new Item(
                reader.sequenceIn(row, HistorySql.SEQUENCE),
                reader.sequenceIn(row, HistorySql.INTENT),
                reader,
                row,
                reader.isCd() ? 0 : reader.timeIn(row));
    }

    /** Both are in order. A CD's row counts only with its row in the UOW table, which has its time. */
    private void give(Iterator<Item> items, Iterator<Row> units) {
        Sequence unit = Sequence.ZERO;
        long unitMicros = 0;
        while (items.hasNext()) {
            Item item = items.next();
            boolean inCd = item.row() != null && item.reader().isCd();
            while (inCd && item.commit().isAfter(unit) && units.hasNext()) {
                Table table = requireNonNull(unitsOfWork).copy().destination().table();
                Row row = units.next();
                unit = Sequence.of((byte[]) requireNonNull(table.value(row, 0)));
                unitMicros = Portable.epochMicros((LocalDateTime) requireNonNull(table.value(row, 1)));
            }
            if (inCd ? item.commit().equals(unit) : !item.reader().isOfLoad(item.commit())) {
                give(item, inCd ? unitMicros : item.micros());
            }
        }
    }

    private void give(Item item, long micros) {
        Row row = item.row();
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
        events.accept(new Commit(position, transaction == null ? Micros.now() : transaction.commitEpochMicros()));
    }
}
