package millrace.postgres.catalog;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/**
 * Where a source table's rows are stored, as one survey saw it.
 *
 * @param leaves its partitions, or itself. These are what the log speaks of.
 * @param binary whether the log is read in binary form, which is one choice for all tables
 * @param slots the {@link Catalog#slots} of the root and of each leaf, by its number
 * @param seen the transactions that the survey saw, or null for a table that is recalled from a stored shape
 */
public record Layout(
        Relation root,
        List<Relation> leaves,
        boolean binary,
        Map<Long, List<Attribute>> slots,
        @Nullable Visibility seen) {
    private static final String COLUMNS = """
            SELECT concat_ws(':', attnum, attname, atttypid, atttypmod) FROM pg_attribute
            WHERE attrelid = ?::int8::oid AND attnum > 0 ORDER BY attnum
            """;

    public List<Attribute> slotsOf(Relation relation) {
        return slots.getOrDefault(relation.oid(), List.of());
    }

    /** The root's slots that are not dropped. */
    public List<Attribute> columns() {
        return slotsOf(root).stream().filter(slot -> !slot.dropped()).toList();
    }

    /** Whether a leaf numbers its columns as the root does. */
    public boolean isCongruent(Relation leaf) {
        return slotsOf(leaf).stream()
                .map(Attribute::name)
                .toList()
                .equals(slotsOf(root).stream().map(Attribute::name).toList());
    }

    /** Whether the connection sees the columns that the survey did. */
    public boolean stillHolds(Connection connection, Relation leaf) throws SQLException {
        return Sql.list(connection, COLUMNS, row -> row.getString(1), leaf.oid())
                .equals(outline(slotsOf(leaf)));
    }

    /** Whether a later catalog gives its root the name and the columns that the survey saw. */
    public boolean describes(Relation laterRoot, Catalog later) {
        return laterRoot.name().equals(root.name())
                && outline(later.slots(laterRoot)).equals(outline(slotsOf(root)));
    }

    private static List<String> outline(List<Attribute> slots) {
        return slots.stream()
                .map(slot -> slot.number() + ":" + slot.name() + ":" + slot.type() + ":" + slot.modifier())
                .toList();
    }
}
