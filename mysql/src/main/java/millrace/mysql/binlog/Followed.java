package millrace.mysql.binlog;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Reference;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Interest;

/** A table whose changes are wanted. */
final class Followed {
    final Table table;
    final BinlogPosition since;
    final Lineage lineage;
    final boolean lossless;

    /** The followed tables whose foreign keys act on changes to this one. */
    final List<Child> children = new ArrayList<>();

    /** Whether more of an old row is needed than its key. */
    boolean needsOldRows;

    /** Whether a cascade from one of its rows can come back to it, and so to that very row. */
    boolean inCircle;

    record Child(Reference reference, Followed table) {}

    private Followed(Table table, Interest interest) {
        this.table = table;
        this.since = (BinlogPosition) interest.since();
        this.lineage = Lineage.parse(interest.lineage());
        this.lossless = interest.lossless();
        this.needsOldRows = interest.wholeOldRows();
    }

    static List<Followed> all(Map<Table, Interest> tables) {
        Map<TableName, Followed> all = new TreeMap<>();
        tables.forEach((table, interest) -> all.put(table.name(), new Followed(table, interest)));
        for (Followed child : all.values()) {
            for (Reference reference : child.table.references()) {
                Followed parent = all.get(reference.parent());
                if (parent == null) {
                    throw ReplicationException.stop(Orphans.withoutParent(child.table.name(), reference.parent()));
                }
                parent.children.add(new Child(reference, child));
                parent.needsOldRows |= !parent.table.key().containsAll(reference.parentColumns());
            }
        }
        all.values().forEach(table -> table.inCircle = table.leadsTo(table, new HashSet<>()));
        return List.copyOf(all.values());
    }

    private boolean leadsTo(Followed other, Set<Followed> seen) {
        return children.stream()
                .map(Child::table)
                .anyMatch(child -> child.equals(other) || (seen.add(child) && child.leadsTo(other, seen)));
    }

    /** Whether its snapshot already holds the transaction that ends here. */
    boolean holds(BinlogPosition end) {
        return since.covers(end);
    }
}
