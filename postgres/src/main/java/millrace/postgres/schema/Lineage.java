package millrace.postgres.schema;

import java.util.Map;
import millrace.api.data.Facts;
import millrace.postgres.catalog.Attribute;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a table had at the oldest place in the log that is not applied yet.
 *
 * @param until the offset after which every logged row has the present columns
 * @param slots how many columns it had ever had by then
 * @param versions of those that it had, by their numbers
 * @param fills by number, the text that older rows hold in each later column, unless that is NULL
 * @param dropped by number, the last name of each column that the copy had and the table has lost since
 * @param doubts these outlast {@code until}
 */
public record Lineage(
        long until,
        int slots,
        Map<String, String> versions,
        Map<String, String> fills,
        Map<String, String> dropped,
        Doubts doubts) {
    /** Null for the empty text. */
    public static @Nullable Lineage parse(String stored) {
        Facts facts = Facts.parse(stored);
        return stored.isEmpty()
                ? null
                : new Lineage(
                        facts.number("until"),
                        (int) facts.number("slots"),
                        facts.ofKind("version"),
                        facts.ofKind("fill"),
                        facts.ofKind("dropped"),
                        Doubts.in(facts));
    }

    /** For a table whose logged rows all have this shape. */
    static Lineage of(Shape shape) {
        return new Lineage(0, shape.slots(), shape.versions(), Map.of(), Map.of(), Doubts.NONE);
    }

    /** Null if that leaves nothing to say. */
    @Nullable
    Lineage with(Doubts others) {
        return until == 0 && others.equals(Doubts.NONE)
                ? null
                : new Lineage(until, slots, versions, fills, dropped, others);
    }

    /** The same for as long as the table has its shape. */
    Lineage endless() {
        return new Lineage(Long.MAX_VALUE, slots, versions, fills, dropped, doubts);
    }

    /** The same for a table that still has all of its columns. */
    Lineage withoutDrops() {
        return new Lineage(until, slots, versions, fills, Map.of(), doubts);
    }

    /** Whether older rows may lack the column. */
    public boolean isLater(Attribute column) {
        return column.number() > slots;
    }

    /** Whether older rows may have this column, which has been dropped. */
    public boolean mayHave(Attribute dropped) {
        return isLater(dropped) || versions.containsKey(String.valueOf(dropped.number()));
    }

    /** Whether older rows may have a column that no copy ever had. */
    public boolean cameAndWent(Attribute column) {
        return until > 0 && column.dropped() && isLater(column) && lastNameOf(column) == null;
    }

    /** Whether the column has had its name and its type throughout. */
    public boolean isUntouched(Attribute column) {
        return column.version().equals(versions.get(String.valueOf(column.number())));
    }

    /** Null for one that no copy ever had. */
    public @Nullable String lastNameOf(Attribute gone) {
        return dropped.get(String.valueOf(gone.number()));
    }

    public @Nullable String fillOf(Attribute column) {
        return fills.get(String.valueOf(column.number()));
    }

    @Override
    public String toString() {
        Facts facts = new Facts().put("until", until).put("slots", slots);
        versions.forEach((number, version) -> facts.put("version:" + number, version));
        fills.forEach((number, fill) -> facts.put("fill:" + number, fill));
        dropped.forEach((number, name) -> facts.put("dropped:" + number, name));
        doubts.addTo(facts);
        return facts.toString();
    }
}
