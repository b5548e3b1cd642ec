package millrace.stage;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import millrace.api.data.Bytes;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Row;
import millrace.api.data.Sequence;
import millrace.sql.Link;
import millrace.sql.Sql;
import millrace.sql.history.Feed;
import millrace.sql.history.HistorySql;
import millrace.sql.history.Sequences;
import millrace.sql.history.StageTables;

/**
 * The rows that a complete CCD with no key has at its synchpoint: those inserted since it was last loaded or truncated, less one equal
 * row for each D. SQL cannot compare every type, so the D rows are counted here by their digests, a share of them at a time.
 */
record LiveMultiset(Link link, Feed feed, FeedReader reader) {
    private static final int DIGESTS_AT_ONCE = 200_000;

    void read(Consumer<Row> rows) throws SQLException {
        String current = since() + " AND " + reader.sql.sequences().upTo(feed.synchpoint()) + " AND "
                + reader.sql.column(HistorySql.OPERATION);
        long deleted = Sql.one(
                link.connection,
                "SELECT count(*) FROM " + reader.sql.copy().name() + " WHERE " + current + " = 'D'",
                row -> row.getLong(1));
        int shares = (int) (deleted / DIGESTS_AT_ONCE) + 1;
        for (int share = 0; share < shares; share++) {
            int own = share;
            Map<UUID, Integer> gone = new HashMap<>();
            reader.read(
                    current + " = 'D'",
                    row -> digestIn(row, own, shares).ifPresent(digest -> gone.merge(digest, 1, Integer::sum)));
            reader.read(
                    current + " = 'I'",
                    row -> digestIn(row, own, shares).ifPresent(digest -> {
                        if (gone.containsKey(digest)) {
                            gone.computeIfPresent(digest, (unused, count) -> count == 1 ? null : count - 1);
                        } else {
                            rows.accept(reader.dataIn(row));
                        }
                    }));
        }
    }

    /** A condition for the rows from the last load on, and after the last truncation. A reload lists itself as one. */
    private String since() throws SQLException {
        Sequences sequences = reader.sql.sequences();
        StageTables tables = new StageTables(link.dialect);
        // The newest row at the load is one of the load's own, unless that had none.
        Sequence loaded = tables.loadedAt(link.connection, feed.id());
        String sinceLoad = sequences.after(reader.isOfLoad(loaded) ? loaded.previous() : loaded);
        Sequence intent = new Sequences(link.dialect.control(), tables.truncations, Ibmsnap.INTENTSEQ.name())
                .newest(link.connection, "feed_id = '" + feed.id().replace("'", "") + "'");
        Sequences intents =
                new Sequences(link.dialect.control(), sequences.table(), reader.sql.column(HistorySql.INTENT));
        return sinceLoad + " AND " + intents.after(intent);
    }

    /** Empty if the row belongs to another share. */
    private Optional<UUID> digestIn(Row row, int share, int shares) {
        Row data = reader.dataIn(row);
        byte[] digest = sha256(data);
        return Optional.of(new UUID(Bytes.readLong(digest, 0), Bytes.readLong(digest, Long.BYTES)))
                .filter(own -> Math.floorMod(own.getMostSignificantBits(), shares) == share);
    }

    private static byte[] sha256(Row row) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(row.bytes(), row.start(), row.size());
            return digest.digest();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
