package millrace.mysql.source;

import java.util.List;
import java.util.Optional;
import millrace.api.data.Facts;
import millrace.api.data.Reference;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import org.jspecify.annotations.Nullable;

/** A {@link Reference} as its child's shape keeps it, with columns by name, for when the catalog no longer has it. */
record Link(
        List<String> columns,
        TableName parent,
        List<String> parentColumns,
        Reference.Action onDelete,
        Reference.Action onUpdate) {
    static Link of(Reference reference, List<String> ofChild, List<String> ofParent) {
        return new Link(
                reference.columns().stream().map(ofChild::get).toList(),
                reference.parent(),
                reference.parentColumns().stream().map(ofParent::get).toList(),
                reference.onDelete(),
                reference.onUpdate());
    }

    static Link parse(Facts facts) {
        return new Link(
                facts.list("columns"),
                new TableName(facts.get("schema"), facts.get("parent")),
                facts.list("parentColumns"),
                Reference.Action.valueOf(facts.get("onDelete")),
                Reference.Action.valueOf(facts.get("onUpdate")));
    }

    Facts facts() {
        return new Facts()
                .putList("columns", columns)
                .put("schema", parent.schema())
                .put("parent", parent.name())
                .putList("parentColumns", parentColumns)
                .put("onDelete", onDelete)
                .put("onUpdate", onUpdate);
    }

    /** Empty if the parent is gone, or lacks the columns. */
    Optional<Reference> between(Table child, @Nullable Table present) {
        return Optional.ofNullable(present)
                .filter(table -> table.columnNames().containsAll(parentColumns))
                .map(table -> new Reference(
                        child.name(),
                        child.indexesOf(columns),
                        parent,
                        table.indexesOf(parentColumns),
                        onDelete,
                        onUpdate));
    }
}
