package millrace.postgres.capture;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import millrace.api.connector.Daemons;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Row;
import millrace.api.data.TableName;
import millrace.api.data.Truncation;
import millrace.postgres.catalog.Layout;
import millrace.postgres.catalog.Relation;
import millrace.postgres.catalog.Visibility;
import millrace.postgres.session.SharedConnection;
import millrace.postgres.values.PostgresType;
import millrace.postgres.values.RowQuery;
import millrace.sql.Sql;

/** What a stream asks the source while it reads. */
record LiveCatalog(SharedConnection catalog) {
    /**
     * A hash partition's condition names its parent by number, which the target needs by name. Only a list means the same rows in
     * any database: the order of texts depends on its collation, their hashes on its encoding, and an enum's hashes on its numbers.
     * A default partition's rows depend on which others there were at the time.
     */
    private static final String CONDITION = """
            SELECT coalesce(pg_get_partition_constraintdef(oid), 'true'),
              ARRAY(SELECT format('%L::oid', relid::oid) FROM pg_partition_ancestors(oid)),
              ARRAY(SELECT format('%L::regclass::oid', relid) FROM pg_partition_ancestors(oid)),
              NOT EXISTS (SELECT FROM pg_partition_ancestors(c.oid) JOIN pg_partitioned_table ON partrelid = relid
                  JOIN pg_opclass o ON o.oid = ANY (partclass) JOIN pg_type t ON t.oid = opcintype
                WHERE partstrat <> 'l' AND (0 <> ANY (partcollation) OR partstrat = 'h' AND typtype = 'p'))
                AND NOT EXISTS (SELECT FROM pg_partition_ancestors(c.oid) JOIN pg_partitioned_table ON partdefid = relid)
            FROM pg_class c WHERE oid = ?::int8::oid AND relispartition
            """;

    private static final String DECODING = """
            SELECT coalesce(wait_event_type, '') NOT IN ('Client', 'Activity')
            FROM pg_replication_slots JOIN pg_stat_activity ON pid = active_pid WHERE slot_name = ?
            """;

    private static final Duration LOOK_EVERY = Duration.ofMillis(5);
    private static final Duration ANSWER_WITHIN = Duration.ofSeconds(5);

    /** Which rows a partition holds, in words that mean the same at the target. If it is gone, its table is stale. */
    String condition(TableName table, Relation partition) {
        List<Optional<String>> found = catalog.get(
                "read the bounds of " + partition.name(),
                connection -> Sql.list(
                        connection,
                        CONDITION,
                        row -> row.getBoolean(4) ? Optional.of(byName(row)) : Optional.empty(),
                        partition.oid()));
        if (found.isEmpty()) {
            throw ReplicationException.stale(table, "its partition " + partition.name() + " is gone");
        }
        return found.get(0).orElse(Truncation.Emptied.UNTOLD);
    }

    private static String byName(ResultSet row) throws SQLException {
        String condition = row.getString(1);
        String[] numbers = (String[]) row.getArray(2).getArray();
        String[] names = (String[]) row.getArray(3).getArray();
        for (int ancestor = 0; ancestor < numbers.length; ancestor++) {
            String call = "satisfies_hash_partition(";
            condition = condition.replace(call + numbers[ancestor], call + names[ancestor]);
        }
        return condition;
    }

    /** Whether a leaf had the surveyed columns up to this transaction, which the survey did not see. */
    boolean stillHolds(Layout layout, Relation leaf, long transaction) {
        awaitSeen(transaction);
        return catalog.get("read the catalog", connection -> layout.stillHolds(connection, leaf));
    }

    /** A transaction is in the log before others see it, and with it any DDL of its own. */
    void awaitSeen(long transaction) {
        while (!catalog.get("read the catalog", Visibility::of).sees(transaction)) {
            LockSupport.parkNanos(LOOK_EVERY.toNanos());
        }
    }

    /** Whether the slot's reader at the server is at work, and waits neither for us nor for more log. False if no answer comes. */
    boolean isDecoding(String slot) {
        return ask(DECODING, slot).exceptionally(failure -> false).join();
    }

    /** Whether the server has ended this connection, as it does first when it shuts down. False if no answer comes. */
    boolean isCutOff() {
        return ask("SELECT true").handle((answer, failure) -> failure != null).join();
    }

    private CompletableFuture<Boolean> ask(String query, Object... parameters) {
        return CompletableFuture.supplyAsync(
                        () -> catalog.get("ask the source", connection -> Sql.holds(connection, query, parameters)),
                        Daemons.onePerTask("ask"))
                .completeOnTimeout(false, ANSWER_WITHIN.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** A value's one cell, from its text. */
    Row cellOf(PostgresType type, String text) {
        return catalog.get("read a default", connection -> RowQuery.cellOf(connection, type, text));
    }
}
