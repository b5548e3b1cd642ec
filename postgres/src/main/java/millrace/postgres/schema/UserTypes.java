package millrace.postgres.schema;

import java.util.ArrayList;
import java.util.List;
import millrace.api.data.Edit;
import millrace.api.data.Facts;
import millrace.postgres.catalog.Type;

/** The part of a {@link Shape} that describes its columns' enums and composites. Labels are known by number. */
record UserTypes(Facts facts) {
    /** A {@code nested} type is inside an array or a composite. */
    void add(Type type, boolean nested) {
        if (type.kind() == 'c') {
            facts.put("fields:" + type.oid(), type.structure());
        }
        for (Type.Label label : type.labels()) {
            facts.put("label:" + label.number(), label.text()).put("enum:" + label.number(), type.name());
            if (nested) {
                facts.put("nested:" + label.number(), label.version());
            }
        }
    }

    void addNewLabelsOf(UserTypes later) {
        for (String label : later.labelsSince(this)) {
            List.of("label:" + label, "enum:" + label).forEach(name -> facts.put(name, later.facts.get(name)));
        }
    }

    List<Edit> editsFrom(UserTypes former) {
        List<Edit> edits = new ArrayList<>();
        for (String label : renamedSince(former)) {
            edits.add(new Edit.RenameLabel(
                    facts.get("enum:" + label), former.facts.get("label:" + label), facts.get("label:" + label)));
        }
        if (!labelsSince(former).isEmpty()) {
            edits.add(new Edit.Redefine("it has a new enum label"));
        } else if (edits.isEmpty() && mayHideLabelSince(former)) {
            edits.add(new Edit.Redefine("an enum label had another name for a time"));
        }
        if (haveOtherFieldsThan(former)) {
            edits.add(new Edit.Redefine("a composite type has other fields"));
        }
        return edits;
    }

    /** Whether the values that were logged under the former still mean the same. */
    boolean readAs(UserTypes former) {
        return renamedSince(former).isEmpty() && !haveOtherFieldsThan(former);
    }

    /** Whether the log may have a nested label under a name that neither knows. A stored shape may have no version for one. */
    boolean mayHideLabelSince(UserTypes former) {
        return labelsSince(former).stream().anyMatch(label -> facts.has("nested:" + label))
                || facts.changedSince(former.facts, "nested").stream()
                        .anyMatch(label -> !former.facts.get("nested:" + label).isEmpty());
    }

    private List<String> labelsSince(UserTypes former) {
        return facts.ofKind("label").keySet().stream()
                .filter(label -> !former.facts.has("label:" + label))
                .toList();
    }

    private List<String> renamedSince(UserTypes former) {
        return facts.changedSince(former.facts, "label");
    }

    private boolean haveOtherFieldsThan(UserTypes former) {
        return !facts.changedSince(former.facts, "fields").isEmpty();
    }
}
