package millrace.sql.history;

import java.util.List;
import millrace.api.data.Facts;
import millrace.api.data.Reference;
import millrace.api.data.Table;

/**
 * A feed's {@link Reference}, in terms that outlast any renaming.
 *
 * @param columns the ids of its fields
 * @param parent the id of a feed
 */
public record Tie(
        List<Integer> columns,
        String parent,
        List<Integer> parentColumns,
        Reference.Action onDelete,
        Reference.Action onUpdate) {
    /** {@code staged} is the parent as the stage has it, which may lack some of the source's columns. */
    static Tie of(Reference reference, Feed child, Feed parent, Table staged) {
        List<String> names = staged.origin().namesOf(reference.parentColumns());
        return new Tie(
                child.description().idsAt(reference.columns()),
                parent.id(),
                parent.description().idsAt(staged.indexesOf(names)),
                reference.onDelete(),
                reference.onUpdate());
    }

    static Tie parse(Facts facts) {
        return new Tie(
                ids(facts, "columns"),
                facts.get("parent"),
                ids(facts, "parent-columns"),
                Reference.Action.valueOf(facts.get("on-delete")),
                Reference.Action.valueOf(facts.get("on-update")));
    }

    private static List<Integer> ids(Facts facts, String name) {
        return facts.list(name).stream().map(Integer::valueOf).toList();
    }

    Facts facts() {
        return new Facts()
                .putList("columns", columns.stream().map(String::valueOf).toList())
                .put("parent", parent)
                .putList(
                        "parent-columns",
                        parentColumns.stream().map(String::valueOf).toList())
                .put("on-delete", onDelete)
                .put("on-update", onUpdate);
    }
}
