package millrace.sql.shape;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.data.Edit;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a table's definition that a copy in any engine has too.
 *
 * @param key the names of its columns
 * @param unique the names of the columns of each index that refuses rows
 */
public record Outline(List<Field> fields, List<String> key, List<Set<String>> unique) {
    /** A column. Its id stays the same for as long as it is the same column. */
    public record Field(String id, String name, String declaration, boolean nullable) {}

    /** Whether columns have taken one another's names in a circle, which no order of renames can repeat. */
    public boolean swapsNames(Outline former) {
        List<Edit.RenameColumn> renames = renames(former);
        return inOrder(renames).size() < renames.size();
    }

    /** For when nothing tells which column is which. */
    public Outline byName() {
        return new Outline(
                fields.stream()
                        .map(field -> new Field(field.name, field.name, field.declaration, field.nullable))
                        .toList(),
                key,
                unique);
    }

    /** What leads from the former to this one. New columns have no fill yet. */
    public List<Edit> editsFrom(Outline former) {
        if (swapsNames(former)) {
            return Stream.concat(byName().editsFrom(former.byName()).stream(), Stream.of(Edit.Redefine.SWAP))
                    .toList();
        }
        List<Edit> edits = new ArrayList<>();
        List<Set<String>> left = new ArrayList<>(unique.stream().map(this::ids).toList());
        for (Set<String> columns : former.unique) {
            if (!left.remove(former.ids(columns))) {
                edits.add(new Edit.DropUnique(columns));
            }
        }
        if (!ids(key).equals(former.ids(former.key))) {
            edits.add(new Edit.Rekey(former.key));
        }
        Map<String, Field> now = byId();
        former.fields.stream()
                .filter(field -> !now.containsKey(field.id))
                .forEach(field -> edits.add(new Edit.DropColumn(field.name)));
        edits.addAll(inOrder(renames(former)));
        Map<String, Field> then = former.byId();
        fields.forEach(field -> edits.addAll(editsOf(field, then.get(field.id))));
        if (!now.keySet().stream()
                .filter(then::containsKey)
                .toList()
                .equals(then.keySet().stream().filter(now::containsKey).toList())) {
            edits.add(new Edit.Reorder());
        }
        return edits;
    }

    private static List<Edit> editsOf(Field field, @Nullable Field former) {
        if (former == null) {
            return List.of(new Edit.AddColumn(field.name, null));
        }
        List<Edit> edits = new ArrayList<>();
        if (!field.declaration.equals(former.declaration)) {
            edits.add(new Edit.Retype(field.name, former.declaration));
        }
        if (field.nullable && !former.nullable) {
            edits.add(new Edit.AllowNull(field.name));
        }
        return edits;
    }

    private List<Edit.RenameColumn> renames(Outline former) {
        Map<String, Field> then = former.byId();
        List<Edit.RenameColumn> renames = new ArrayList<>();
        for (Field field : fields) {
            Field was = then.get(field.id);
            if (was != null && !was.name.equals(field.name)) {
                renames.add(new Edit.RenameColumn(was.name, field.name));
            }
        }
        return renames;
    }

    /** Each after the one that frees its new name. Those in a circle are left out. */
    private static List<Edit.RenameColumn> inOrder(List<Edit.RenameColumn> renames) {
        Map<String, Edit.RenameColumn> waiting = new LinkedHashMap<>();
        renames.forEach(rename -> waiting.put(rename.from(), rename));
        List<Edit.RenameColumn> ordered = new ArrayList<>();
        while (true) {
            List<Edit.RenameColumn> free = waiting.values().stream()
                    .filter(rename -> !waiting.containsKey(rename.to()))
                    .toList();
            if (free.isEmpty()) {
                return ordered;
            }
            ordered.addAll(free);
            free.forEach(rename -> waiting.remove(rename.from()));
        }
    }

    private Map<String, Field> byId() {
        Map<String, Field> byId = new LinkedHashMap<>();
        fields.forEach(field -> byId.put(field.id, field));
        return byId;
    }

    private Set<String> ids(Collection<String> names) {
        return fields.stream()
                .filter(field -> names.contains(field.name))
                .map(Field::id)
                .collect(Collectors.toSet());
    }
}
