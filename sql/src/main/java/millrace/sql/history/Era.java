package millrace.sql.history;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import millrace.api.data.Column;
import millrace.api.data.Edit;
import millrace.api.data.Facts;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Sequence;
import millrace.api.data.TableKind;

/**
 * A feed's table as it stood up to an alteration that left values behind. A subscriber that keeps a history reads the rows of that
 * time by it.
 *
 * @param description it has no eras of its own
 * @param renamed the names that some of its columns have by now
 */
public record Era(Sequence until, Description description, Map<String, String> renamed) {
    /** The one that is not over. */
    public static Era of(Description present) {
        return new Era(new Sequence(-1, -1), present, Map.of());
    }

    static Era parse(Facts facts) {
        return new Era(
                Sequence.of(HexFormat.of().parseHex(facts.get("until"))),
                Description.parse(facts.get("description")),
                facts.ofKind("renamed"));
    }

    public String storedName(String column) {
        return renamed.getOrDefault(column, column);
    }

    Era after(List<Edit.RenameColumn> renames) {
        Map<String, String> names = new HashMap<>(renamed);
        List<Column> stored =
                Ibmsnap.layout(new TableKind.Cd(description.beforeImages()), description.columns(), false);
        for (Edit.RenameColumn rename : renames) {
            stored.stream()
                    .map(Column::name)
                    .filter(column -> names.getOrDefault(column, column).equals(rename.from()))
                    .findFirst()
                    .ifPresent(column -> names.put(column, rename.to()));
        }
        return new Era(until, description, names);
    }

    Facts facts() {
        Facts facts = new Facts().put("until", until).put("description", description);
        renamed.forEach((column, name) -> facts.put("renamed:" + column, name));
        return facts;
    }
}
