package millrace.postgres.capture;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.data.Truncation;
import millrace.api.source.Interest;
import millrace.postgres.catalog.Layout;
import millrace.postgres.catalog.Relation;
import millrace.postgres.catalog.Visibility;
import millrace.postgres.schema.Doubts;
import millrace.postgres.schema.Lineage;
import millrace.postgres.values.PostgresType;
import org.jspecify.annotations.Nullable;

/** The followed tables and partitions by their numbers, each as the log last described it. */
final class Relations {
    private static final Row NULL_CELL = new Row(new byte[] {-1, -1, -1, -1}, 0, Row.HEADER);

    private record Description(TableName name, List<RelationMap.LoggedColumn> columns, boolean fullIdentity) {}

    /** Where names have changed hands, a change goes to the table whose name it was logged under. One that is gone may live on as part of another. */
    private static final Comparator<Followed> PRECEDENCE = Comparator.comparing(
                    Followed::isDescribedByOwnName, Comparator.reverseOrder())
            .thenComparing(Followed::isRecalled)
            .thenComparing(Followed::isLater);

    private static final class Followed {
        final Table table;
        final Layout layout;
        final Relation leaf;
        final long since;
        final @Nullable Lineage lineage;
        final boolean lossless;

        @Nullable
        Description description;

        /** Worked out when a change first needs it. */
        @Nullable
        RelationMap map;

        boolean declines;

        Followed(Table table, Layout layout, Relation leaf, Interest interest) {
            this.table = table;
            this.layout = layout;
            this.leaf = leaf;
            this.since = Lsn.offsetOf(interest.since());
            this.lineage = Lineage.parse(interest.lineage());
            this.lossless = interest.lossless();
        }

        Doubts doubts() {
            return lossless && lineage != null ? lineage.doubts() : Doubts.NONE;
        }

        boolean isDescribedByOwnName() {
            return description != null && description.name().equals(leaf.name());
        }

        boolean isRecalled() {
            return layout.seen() == null;
        }

        /** Whether its table has got it only since the shape that it is recalled from. */
        boolean isLater() {
            long root = layout.root().oid();
            return isRecalled() && leaf.oid() != root && leaf.parent() != root;
        }

        /** The leaves that make up a table with its own. A recalled layout may have those of two, which had one name in turn. */
        List<Relation> siblings() {
            if (leaf.parent() == 0) {
                return List.of(leaf);
            }
            return layout.leaves().stream()
                    .filter(other -> !isRecalled() || other.parent() == leaf.parent())
                    .toList();
        }

        /** A recalled table takes nothing from before another got its name, nor what is logged under a name that is {@code claimed}. */
        boolean declines(boolean claimed) {
            return isRecalled() && leaf.parent() == 0 && !isDescribedByOwnName() && (claimed || isLater());
        }
    }

    /** Each list is in order of precedence, once its relation is described. */
    private final Map<Integer, List<Followed>> followed = new HashMap<>();

    /** By the numbers of their {@linkplain Doubts#gone former leaves}. */
    private final Map<Integer, Followed> successors = new HashMap<>();

    private final LiveCatalog catalog;

    Relations(Map<Table, Interest> tables, Function<Table, Layout> layouts, LiveCatalog catalog) {
        this.catalog = catalog;
        tables.forEach((table, interest) -> {
            Layout layout = layouts.apply(table);
            for (Relation leaf : layout.leaves()) {
                followed.computeIfAbsent((int) leaf.oid(), unused -> new ArrayList<>())
                        .add(new Followed(table, layout, leaf, interest));
            }
        });
        followed.values().stream()
                .flatMap(List::stream)
                .forEach(relation -> relation.doubts().gone().forEach(oid -> successors.put(oid.intValue(), relation)));
    }

    void describe(int oid, TableName name, List<RelationMap.LoggedColumn> columns, boolean fullIdentity) {
        List<Followed> claimants = followed.get(oid);
        if (claimants == null) {
            return;
        }
        for (Followed relation : claimants) {
            relation.description = new Description(name, columns, fullIdentity);
            relation.map = null;
        }
        claimants.sort(PRECEDENCE);
        boolean claimed = claimants.get(0).isDescribedByOwnName();
        claimants.forEach(relation -> relation.declines = relation.declines(claimed));
    }

    boolean isOf(int oid, long commitOffset, Table table) {
        Followed relation = wanted(oid, commitOffset);
        return relation != null && relation.table.equals(table);
    }

    /** Returns null for a table that is no longer replicated, or whose snapshot already holds this transaction. */
    @Nullable
    RelationMap toApply(int oid, long commitOffset, long transaction) {
        Followed relation = wanted(oid, commitOffset);
        Followed successor = relation == null ? successors.get(oid) : null;
        if (successor != null && commitOffset >= successor.since) {
            throw ReplicationException.stale(
                    successor.table.name(),
                    "the log has rows of a table or a partition that has been dropped, in columns that are not known");
        }
        if (relation != null && relation.map == null) {
            relation.map = map(relation, commitOffset, transaction);
        }
        return relation == null ? null : relation.map;
    }

    /** A drop and an add can leave a description as it was, so the catalog is asked about each that the survey cannot vouch for. Another name may be another table's. */
    private void confirmUnchanged(Followed relation, long transaction) {
        Visibility seen = relation.layout.seen();
        if (seen != null
                && !seen.sees(transaction)
                && !(catalog.stillHolds(relation.layout, relation.leaf, transaction)
                        && relation.isDescribedByOwnName())) {
            throw ReplicationException.changed(relation.table.name());
        }
    }

    private RelationMap map(Followed relation, long commitOffset, long transaction) {
        Table table = relation.table;
        Description description = relation.description;
        if (description == null) {
            throw PgoutputDecoder.unreadable("a change to " + table + " before its description");
        }
        confirmUnchanged(relation, transaction);
        Lineage lineage =
                relation.lineage == null || commitOffset >= relation.lineage.until() ? null : relation.lineage;
        Map<Alignment.Slot, Integer> places = new Alignment(
                        table, relation.layout, relation.leaf, lineage, relation.lossless, description.columns())
                .places()
                .orElseThrow(() -> ReplicationException.stale(
                        table.name(),
                        "the log has rows whose columns it no longer has, or that cannot be told for certain"));
        RelationMap map = new RelationMap(
                table,
                new int[table.columns().size()],
                new byte[description.columns().size()],
                new HashMap<>(),
                new ArrayList<>(),
                // A table that is recalled from a stored shape has the labels of its own time.
                relation.isRecalled() ? List.of() : Labels.of(table));
        Arrays.fill(map.sources(), -1);
        places.forEach((slot, place) -> {
            PostgresType type = (PostgresType) table.columns().get(slot.index()).type();
            map.sources()[slot.index()] = place;
            if (place >= 0) {
                map.forms()[place] = (byte) (type.asText() ? 't' : 'b');
                if (relation.doubts().rewritten().contains((long) slot.column().number())) {
                    map.needed().add(slot.index());
                }
            } else {
                String fill = requireNonNull(lineage).fillOf(slot.column());
                map.fills().put(slot.index(), fill == null ? NULL_CELL : catalog.cellOf(type, fill));
            }
        });
        boolean identifies = table.key().isEmpty()
                ? description.fullIdentity()
                : table.key().stream()
                        .map(index -> map.sources()[index])
                        .allMatch(place ->
                                place >= 0 && description.columns().get(place).identifies());
        if (!identifies) {
            throw ReplicationException.stale(
                    table.name(), "the log has rows from a time when it had another replica identity");
        }
        return map;
    }

    /** For a row whose label the survey lacks. One that came later is found by the next. */
    ReplicationException unknownLabel(int oid, long commitOffset, long transaction) {
        Followed relation = requireNonNull(wanted(oid, commitOffset));
        if (requireNonNull(relation.layout.seen()).sees(transaction)) {
            return ReplicationException.stale(
                    relation.table.name(), "the log has an enum label that has been renamed since");
        }
        catalog.awaitSeen(transaction);
        return ReplicationException.changed(relation.table.name());
    }

    List<Truncation.Emptied> emptied(List<Integer> oids, long commitOffset, long transaction) {
        Map<Table, List<Followed>> byTable = new LinkedHashMap<>();
        for (int oid : oids) {
            Followed relation = wanted(oid, commitOffset);
            if (relation != null) {
                confirmUnchanged(relation, transaction);
                byTable.computeIfAbsent(relation.table, unused -> new ArrayList<>())
                        .add(relation);
            }
        }
        List<Truncation.Emptied> emptied = new ArrayList<>();
        byTable.forEach((table, leaves) -> emptied.add(new Truncation.Emptied(
                table,
                areWholeTable(leaves)
                        ? List.of()
                        : leaves.stream()
                                .map(each -> catalog.condition(table.name(), each.leaf))
                                .toList())));
        return emptied;
    }

    private static boolean areWholeTable(List<Followed> leaves) {
        return leaves.stream()
                .map(each -> each.leaf)
                .collect(Collectors.toSet())
                .containsAll(leaves.get(0).siblings());
    }

    private @Nullable Followed wanted(int oid, long commitOffset) {
        List<Followed> claimants = followed.getOrDefault(oid, List.of());
        for (int place = 0; place < claimants.size(); place++) {
            Followed relation = claimants.get(place);
            if (commitOffset >= relation.since && !relation.declines) {
                return relation;
            }
        }
        return null;
    }
}
