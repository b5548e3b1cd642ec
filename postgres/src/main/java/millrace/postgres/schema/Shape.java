package millrace.postgres.schema;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import millrace.api.data.Edit;
import millrace.api.data.Facts;
import millrace.postgres.catalog.Attribute;
import millrace.postgres.catalog.Catalog;
import millrace.postgres.catalog.Publishing;
import millrace.postgres.catalog.Relation;
import millrace.postgres.catalog.Type;
import millrace.postgres.catalog.UniqueIndex;
import millrace.sql.shape.Outline;
import org.jspecify.annotations.Nullable;

/**
 * The facts about a table that its copy depends on. A change shows only as a difference between two of these. Columns are
 * known by number and tables by identity, so a drop and an add of the same name differ.
 */
public final class Shape {
    private static final Pattern IDENTITY = Pattern.compile("(^|&)table=\\d+(&|$)");

    private final Facts facts;

    private Shape(Facts facts) {
        this.facts = facts;
    }

    public static Shape of(Catalog catalog, Relation root, Set<String> key, Publishing publishing, int problems) {
        Facts facts = new Facts()
                .put("table", root.oid())
                .putList("keys", key)
                .put("slots", catalog.slots(root).size())
                .put("options", publishing.options())
                .put("publication:version", publishing.version())
                .put("problems", problems);
        for (Attribute column : catalog.attributes(root)) {
            facts.put(
                    "attribute:" + column.number(),
                    new Facts()
                            .put("name", column.name())
                            .put("declared", column.declaration())
                            .put("type", column.type())
                            .put("modifier", column.modifier())
                            .put("nullable", !column.notNull())
                            .put("loose", column.looseCollation())
                            .put("formula", column.formula()));
            facts.put("version:" + column.number(), column.version());
            Type base = catalog.types().base(column.type());
            catalog.types().closure(column.type()).forEach(type -> new UserTypes(facts).add(type, !type.equals(base)));
        }
        int number = 0;
        for (UniqueIndex index : catalog.indexes(root)) {
            facts.putList("unique:" + number, index.columns()).put("rule:" + number, index.plain() ? "" : index.rule());
            number++;
        }
        catalog.tree(root).stream()
                .filter(partition -> partition.attachment() != 0)
                .forEach(partition -> facts.put("attached:" + partition.oid(), partition.attachment()));
        for (Relation leaf : catalog.leaves(root)) {
            facts.put("member:" + leaf.oid(), leaf.membership()).put("file:" + leaf.oid(), leaf.file());
            facts.putList("keepers:" + leaf.oid(), keepers(catalog.indexes(leaf), leaf, key));
            if (!leaf.equals(root)) {
                facts.put(
                        "part:" + leaf.oid(),
                        catalog.attributes(leaf).stream()
                                .map(Attribute::version)
                                .toList()
                                .hashCode());
            }
        }
        return new Shape(facts);
    }

    /**
     * The numbers of what keeps the key unique. A constraint outlasts REINDEX CONCURRENTLY and an index does not, so one with no constraint
     * counts only where the table could be updated without it.
     */
    private static List<String> keepers(List<UniqueIndex> indexes, Relation leaf, Set<String> key) {
        return indexes.stream()
                .filter(index -> index.plain() && index.columns().equals(key))
                .filter(index -> index.constraint() != 0 || leaf.replicaIdentity() == 'f')
                .map(index -> String.valueOf(index.constraint() != 0 ? index.constraint() : index.oid()))
                .toList();
    }

    /** If not, the copy was made from another kind of source. */
    static boolean isOwn(String stored) {
        return IDENTITY.matcher(stored).find();
    }

    static Shape parse(String stored) {
        return new Shape(Facts.parse(stored));
    }

    /** Whether a table has changed in a way that matters to its copy or to reading its log. */
    public static boolean hasDrifted(String shape, String formerShape) {
        Shape now = parse(shape);
        Shape former = now.former(formerShape);
        return now.slots() != former.slots() || !now.editsFrom(former).isEmpty() || now.lossSince(former) != null;
    }

    /** Reads an earlier shape of this table. One of control format 1 or 2 has a single text for each column, and for the key. */
    Shape former(String stored) {
        Facts former = Facts.parse(stored);
        if (former.has("slots")) {
            return new Shape(former);
        }
        boolean same = former.ofKind("column").size() == attributes().size();
        for (Map.Entry<String, String> column : former.ofKind("column").entrySet()) {
            Facts now = Facts.parse(facts.get("attribute:" + column.getKey()));
            String text = now.get("name") + " " + now.get("declared")
                    + (now.get("formula").isEmpty() ? "" : " generated");
            if (!text.equals(column.getValue())) {
                same = false;
                String name = column.getValue().startsWith(now.get("name") + " ")
                        ? now.get("name")
                        : column.getValue().split(" ")[0];
                now.put("name", name).put("declared", column.getValue().substring(name.length() + 1));
            }
            former.put("attribute:" + column.getKey(), now);
        }
        List<String> key = facts.list("keys");
        boolean sameKey = former.get("key").equals(String.join(", ", new TreeSet<>(key)));
        former.putList("keys", sameKey ? key : List.of(former.get("key").split(", ")));
        return new Shape(former.put("slots", slots()).put("unproven", !same));
    }

    long table() {
        return facts.number("table");
    }

    /** How many columns it has ever had. */
    int slots() {
        return (int) facts.number("slots");
    }

    List<String> key() {
        return facts.list("keys");
    }

    Map<Integer, Facts> attributes() {
        return facts.numbered("attribute");
    }

    /** By the columns' numbers. Each changes whenever anything about its column does. */
    Map<String, String> versions() {
        return facts.ofKind("version");
    }

    List<Long> leaves() {
        return facts.ofKind("member").keySet().stream().map(Long::valueOf).toList();
    }

    /** One of control format 1 or 2 is not. */
    boolean isWhole() {
        return facts.has("slots");
    }

    UserTypes userTypes() {
        return new UserTypes(facts);
    }

    /** Whether it still has each column that came after so many. */
    boolean hasAllColumnsAfter(int earlier) {
        return attributes().keySet().stream().filter(number -> number > earlier).count() == slots() - earlier;
    }

    /** Whether the former's last column has made way for its like, so that the log describes the two alike. */
    boolean hidesDropFrom(Shape former) {
        Map<Integer, Facts> now = attributes();
        return table() == former.table()
                && Stream.ofNullable(new TreeMap<>(former.attributes()).lastEntry())
                        .filter(last -> !now.containsKey(last.getKey()))
                        .map(Map.Entry::getValue)
                        .anyMatch(gone -> now.entrySet().stream()
                                .filter(column -> column.getKey() > former.slots())
                                .anyMatch(column -> Stream.of("name", "declared")
                                        .allMatch(fact ->
                                                column.getValue().get(fact).equals(gone.get(fact)))));
    }

    /** This one with a later one's new labels, and perhaps its new columns, each under a {@link #freeName}. */
    Shape widenedBy(Shape later, boolean withColumns) {
        Facts wider = Facts.parse(toString());
        new UserTypes(wider).addNewLabelsOf(later.userTypes());
        later.attributes().forEach((number, column) -> {
            if (withColumns && number > slots()) {
                wider.put("attribute:" + number, column.put("name", freeName(column.get("name"))))
                        .put("version:" + number, later.facts.get("version:" + number))
                        .put("slots", later.slots());
            }
        });
        return new Shape(wider);
    }

    Shape without(Set<Integer> columns) {
        Facts fewer = Facts.parse(toString());
        columns.forEach(number -> fewer.remove("attribute:" + number).remove("version:" + number));
        return new Shape(fewer);
    }

    /** Whether it has each column that its key names. */
    boolean hasKey() {
        return attributes().values().stream()
                .map(column -> column.get("name"))
                .toList()
                .containsAll(key());
    }

    /** The name itself, unless a column has it. */
    String freeName(String name) {
        return attributes().values().stream()
                        .anyMatch(column -> column.get("name").equals(name))
                ? freeName("new_" + Integer.toHexString(name.hashCode()))
                : name;
    }

    List<Edit> editsFrom(Shape former) {
        boolean same = table() == former.table();
        List<Edit> edits = new ArrayList<>(
                same
                        ? outline().editsFrom(former.outline())
                        : outline().byName().editsFrom(former.outline().byName()));
        loosenedSince(former).stream().filter(edit -> !edits.contains(edit)).forEach(edit -> edits.add(0, edit));
        edits.addAll(userTypes().editsFrom(former.userTypes()));
        if (!leaves().equals(former.leaves()) || !changed(former, "attached").isEmpty()) {
            edits.add(new Edit.Redefine(same ? "its partitions have changed" : "another table has taken its name"));
        }
        return edits;
    }

    /**
     * An index may have made way for one on the same columns that refuses other rows, as a partial one does. The rule of one that was
     * not plain has its columns' types in it, and so says nothing once a column has another.
     */
    private List<Edit> loosenedSince(Shape former) {
        Map<String, String> rules = facts.ofKind("rule");
        if (table() != former.table() || rules.equals(former.facts.ofKind("rule"))) {
            return List.of();
        }
        boolean retyped = former.attributes().keySet().stream()
                .anyMatch(column -> facts.has("attribute:" + column) && !typesAlike(former, column));
        return former.facts.ofKind("rule").entrySet().stream()
                .filter(was -> was.getValue().isEmpty() || !retyped)
                .filter(was -> rules.entrySet().stream()
                        .noneMatch(now -> indexed(now.getKey()).equals(former.indexed(was.getKey()))
                                && (now.getValue().isEmpty() || now.getValue().equals(was.getValue()))))
                .<Edit>map(was -> new Edit.DropUnique(Set.copyOf(former.facts.list("unique:" + was.getKey()))))
                .distinct()
                .toList();
    }

    private Set<Integer> indexed(String index) {
        return numbersOf(facts.list("unique:" + index));
    }

    private Set<Integer> numbersOf(List<String> columns) {
        Map<Integer, Facts> named = new HashMap<>(attributes());
        named.values().removeIf(column -> !columns.contains(column.get("name")));
        return named.keySet();
    }

    /** Rows may have shared a key meanwhile. A new type for one of its columns makes its constraint anew too. */
    private boolean keyWasDroppedSince(Shape former) {
        return changed(former, "keepers").stream().anyMatch(leaf -> {
                    List<String> now = facts.list("keepers:" + leaf);
                    List<String> then = former.facts.list("keepers:" + leaf);
                    return !now.isEmpty() && !then.isEmpty() && Collections.disjoint(now, then);
                })
                && numbersOf(key()).equals(former.numbersOf(former.key()))
                && numbersOf(key()).stream().allMatch(column -> typesAlike(former, column));
    }

    /** Why its rows may have changed with no trace in the log, as far as the two shapes tell. */
    @Nullable
    String lossSince(Shape former) {
        if (table() != former.table()) {
            return "another table has taken its name";
        }
        if (!leaves().containsAll(former.leaves())) {
            return "a partition has left it, with its rows";
        }
        if (!changed(former, "member").isEmpty()) {
            return "it has been out of the publication, so changes to it may be missing from the log";
        }
        if (!facts.get("options").equals(former.facts.get("options"))
                || !changed(former, "publication").isEmpty()) {
            return "the publication was altered, so changes to it may be missing from the log";
        }
        if (!rewrittenSince(former).isEmpty()) {
            return "a column was altered and the table was rewritten, which can change values with no trace in the log";
        }
        if (!changed(former, "attached").isEmpty()) {
            return "a partition was detached and attached again";
        }
        if (keyWasDroppedSince(former)) {
            return "its key was dropped and added again, so rows may have shared one";
        }
        boolean unlogged = former.facts.flag("unproven")
                || !userTypes().readAs(former.userTypes())
                || outline().swapsNames(former.outline())
                || outline().editsFrom(former.outline()).stream().anyMatch(Edit.Rekey.class::isInstance);
        return unlogged ? "the log's older rows cannot be fitted to it" : null;
    }

    /**
     * ALTER COLUMN TYPE ... USING can change every value and keep the type. A new file and a new version are all that it leaves. For a
     * partition that was detached meanwhile, that may have been any column.
     */
    List<Long> rewrittenSince(Shape former) {
        List<String> refiled = changed(former, "file");
        Map<String, String> then = former.versions();
        List<String> altered = versions().keySet().stream()
                .filter(column -> !facts.get("version:" + column).equals(then.get(column)))
                .toList();
        boolean apart = altered.isEmpty() && !Collections.disjoint(Set.copyOf(refiled), changed(former, "part"));
        return refiled.isEmpty()
                ? List.of()
                : (apart ? versions().keySet() : altered)
                        .stream().map(Long::valueOf).toList();
    }

    /** Whether the log describes a column's type alike in both. */
    boolean typesAlike(Shape other, long column) {
        String name = "attribute:" + column;
        return Stream.of("type", "modifier")
                .allMatch(fact -> Facts.parse(facts.get(name))
                        .get(fact)
                        .equals(Facts.parse(other.facts.get(name)).get(fact)));
    }

    /** A generated column with another expression is another column. */
    private Outline outline() {
        List<Outline.Field> fields = new ArrayList<>();
        attributes()
                .forEach((number, column) -> fields.add(new Outline.Field(
                        number + ":" + column.get("formula"),
                        column.get("name"),
                        column.get("declared"),
                        column.flag("nullable"))));
        return new Outline(
                fields,
                key(),
                facts.ofKind("unique").keySet().stream()
                        .map(index -> Set.copyOf(facts.list("unique:" + index)))
                        .toList());
    }

    private List<String> changed(Shape former, String kind) {
        return facts.changedSince(former.facts, kind);
    }

    @Override
    public String toString() {
        return facts.toString();
    }
}
