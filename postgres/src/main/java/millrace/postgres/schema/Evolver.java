package millrace.postgres.schema;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import millrace.api.data.Edit;
import millrace.api.data.Facts;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.api.source.Past;
import millrace.postgres.catalog.Attribute;
import millrace.postgres.catalog.Layout;
import millrace.postgres.catalog.Relation;
import millrace.postgres.values.PostgresType;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/** Sets each table beside its stored shape, and decides what the log can be trusted with. */
public final class Evolver {
    private static final Set<Long> TEXT_AND_VARCHAR = Set.of(25L, 1043L);

    private static final String PUBLISHED_BEFORE_ATTACHED = """
            SELECT age(r.xmin) > age(i.xmin) FROM pg_publication_rel r JOIN pg_inherits i ON inhrelid = prrelid
            WHERE r.oid = ?::int8::oid
            """;

    private final Connection connection;
    private final Map<Table, Layout> layouts;
    private final String defaultSchema;
    private final boolean toPostgres;
    private final long applied;
    private final long end;

    /** The two offsets are how far the log is applied, and where it ends after the survey. Adds to {@code layouts}. */
    public Evolver(
            Connection connection,
            Map<Table, Layout> layouts,
            String defaultSchema,
            boolean toPostgres,
            long applied,
            long end) {
        this.connection = connection;
        this.layouts = layouts;
        this.defaultSchema = defaultSchema;
        this.toPostgres = toPostgres;
        this.applied = applied;
        this.end = end;
    }

    /** Whether a column can go from one type to the other with every value, and every cell's bytes, as they are. */
    public static boolean keepsCells(long type, long other) {
        return type == other || (TEXT_AND_VARCHAR.contains(type) && TEXT_AND_VARCHAR.contains(other));
    }

    public List<Evolution> evolve(List<Table> tables, Map<TableName, Past> pasts) throws SQLException {
        Map<TableName, Past> vanished = new TreeMap<>(pasts);
        tables.forEach(table -> vanished.remove(table.name()));
        vanished.values().removeIf(past -> !Shape.isOwn(past.shape()));
        Map<Long, TableName> byIdentity = new HashMap<>();
        vanished.forEach(
                (name, past) -> byIdentity.put(Shape.parse(past.shape()).table(), name));
        List<Evolution> evolutions = new ArrayList<>();
        for (Table table : tables) {
            TableName former = pasts.containsKey(table.name())
                    ? table.name()
                    : byIdentity.get(layout(table).root().oid());
            if (former != null) {
                vanished.remove(former);
                Past past = requireNonNull(pasts.get(former));
                evolutions.add(
                        Shape.isOwn(past.shape())
                                ? evolve(former, table, past)
                                : new Evolution(former, table, List.of(), "it came from another source", "", false));
            }
        }
        boolean binary = tables.isEmpty() ? toPostgres : layout(tables.get(0)).binary();
        for (Map.Entry<TableName, Past> gone : vanished.entrySet()) {
            if (gone.getValue().since() != null && pending(gone.getValue()) == null) {
                new Recollection(gone.getKey(), Shape.parse(gone.getValue().shape()), binary, null)
                        .recall(connection, defaultSchema, layouts)
                        .ifPresent(table -> evolutions.add(Evolution.ofDeparted(table, "")));
            }
        }
        return evolutions;
    }

    /** See {@link millrace.api.source.Log#interim}. */
    public Optional<Evolution> interim(Evolution whole, Past past, boolean outgrown) throws SQLException {
        Table present = whole.table();
        Shape then = Shape.parse(past.shape());
        Optional<Interim> interim = whole.leavesValuesBehind()
                ? new Interim.Finder(whole, then, pending(past), layout(present)).find(outgrown)
                : Optional.empty();
        return interim.isEmpty()
                ? Optional.empty()
                : new Recollection(
                                whole.former(),
                                interim.get().shape(),
                                layout(present).binary(),
                                present)
                        .recall(connection, defaultSchema, layouts)
                        .map(table -> interim.get().from(then, table));
    }

    public Optional<TableName> presentName(Past past) throws SQLException {
        return Sql.list(
                        connection,
                        "SELECT nspname, relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace"
                                + " WHERE pg_class.oid = ?::int8::oid",
                        row -> new TableName(row.getString(1), row.getString(2)),
                        Shape.parse(past.shape()).table())
                .stream()
                .findAny();
    }

    private Evolution evolve(TableName former, Table table, Past past) throws SQLException {
        Lineage pending = pending(past);
        String kept = pending == null ? "" : past.lineage();
        if (table.shape().equals(past.shape())) {
            return new Evolution(former, table, List.of(), null, kept, false);
        }
        Shape now = Shape.parse(table.shape());
        Shape then = now.former(past.shape());
        List<Edit> edits = now.editsFrom(then);
        String loss = now.lossSince(then);
        loss = loss != null ? loss : lossOfRows(table, then);
        // PostgreSQL itself refuses a label that it lacks.
        if (loss == null && !toPostgres && now.userTypes().mayHideLabelSince(then.userTypes())) {
            loss = "the log may have that label under another name, inside an array or a composite";
        }
        if (past.since() == null) {
            return new Evolution(former, table, edits, loss, "", false);
        }
        if (loss != null) {
            Lineage doubtful = Lineage.of(now)
                    .with((pending == null ? Doubts.NONE : pending.doubts())
                            .and(now.rewrittenSince(then), goneLeaves(then, now)));
            return new Evolution(former, table, edits, loss, doubtful == null ? "" : doubtful.toString(), false);
        }
        if (now.slots() == then.slots() && now.versions().equals(then.versions())) {
            return new Evolution(former, table, edits, null, kept, false);
        }
        Lineage base = requireNonNullElse(pending, Lineage.of(then));
        return withLineage(new Evolution(former, table, edits, null, "", false), then, base);
    }

    /** One that lives on elsewhere may have changes that are no longer this table's. */
    private List<Long> goneLeaves(Shape then, Shape now) throws SQLException {
        List<Long> gone = new ArrayList<>();
        Set<Long> present = Set.copyOf(now.leaves());
        for (long leaf : then.leaves()) {
            if (!present.contains(leaf)
                    && !Sql.holds(connection, "SELECT true FROM pg_class WHERE oid = ?::int8::oid", leaf)) {
                gone.add(leaf);
            }
        }
        return gone;
    }

    /** What the catalog shows beyond the two shapes. */
    private @Nullable String lossOfRows(Table table, Shape then) throws SQLException {
        Layout layout = layout(table);
        Set<Long> formerLeaves = Set.copyOf(then.leaves());
        for (Relation leaf : layout.leaves()) {
            if (formerLeaves.contains(leaf.oid())) {
                continue;
            }
            // It is published by the time that this counts, so all later rows are in the log.
            if (!Sql.holds(connection, "SELECT pg_relation_size(?::int8::oid) = 0", leaf.oid())) {
                return "the partition " + leaf.name() + " has rows that are not in the log";
            }
            if (Sql.holds(connection, PUBLISHED_BEFORE_ATTACHED, leaf.membership())) {
                return "the log has changes to " + leaf.name() + " from before it was a partition";
            }
        }
        Map<Integer, Facts> former = then.attributes();
        for (Attribute column : layout.columns()) {
            Facts was = former.get(column.number());
            if (was == null
                    ? column.isGenerated()
                    : !keepsCells(was.number("type"), column.type())
                            || !was.get("formula").equals(column.formula())) {
                return "the log does not have the values of " + column.name();
            }
        }
        return null;
    }

    private Evolution withLineage(Evolution plain, Shape then, Lineage base) {
        Table table = plain.table();
        Layout layout = layout(table);
        if (!layout.leaves().stream().allMatch(layout::isCongruent)
                && layout.slotsOf(layout.root()).stream().anyMatch(slot -> slot.dropped() && base.mayHave(slot))) {
            return plain.losing("its partitions number their columns in other ways");
        }
        Map<String, String> texts = new HashMap<>(base.fills());
        Map<String, Edit.Fill> fills = new HashMap<>();
        List<Attribute> columns = layout.columns();
        for (int index = 0; index < columns.size(); index++) {
            Attribute column = columns.get(index);
            List<Optional<String>> missing =
                    column.number() > then.slots() ? missing(layout, then, column.name()) : List.of();
            if (missing.size() > 1) {
                return plain.losing("its partitions hold different defaults in " + column.name());
            }
            PostgresType type = (PostgresType) table.columns().get(index).type();
            missing.stream().flatMap(Optional::stream).forEach(text -> {
                texts.put(String.valueOf(column.number()), text);
                fills.put(column.name(), new Edit.Fill(type.readText(text), text));
            });
        }
        Map<String, String> dropped = new HashMap<>(base.dropped());
        then.attributes().forEach((number, column) -> dropped.put(String.valueOf(number), column.get("name")));
        columns.forEach(column -> dropped.remove(String.valueOf(column.number())));
        return plain.withLineage(
                new Lineage(end, base.slots(), base.versions(), texts, dropped, base.doubts()).toString(), fills);
    }

    /** What the leaves that were there before hold in a new column. */
    private static List<Optional<String>> missing(Layout layout, Shape then, String column) {
        List<Long> former = then.leaves();
        return layout.leaves().stream()
                .filter(leaf -> former.contains(leaf.oid()))
                .flatMap(leaf -> layout.slotsOf(leaf).stream())
                .filter(slot -> slot.name().equals(column))
                .map(slot -> Optional.ofNullable(slot.missing()))
                .distinct()
                .toList();
    }

    private @Nullable Lineage pending(Past past) {
        Lineage lineage = Lineage.parse(past.lineage());
        return lineage == null || applied < lineage.until()
                ? lineage
                : Lineage.of(Shape.parse(past.shape())).with(lineage.doubts());
    }

    private Layout layout(Table table) {
        return requireNonNull(layouts.get(table));
    }
}
