package millrace.sql.match;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.api.connector.Problem;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.target.Mapping;

/** Finds the names that a target would refuse, cut short, or take for one another. */
public final class NameCheck {
    private NameCheck() {}

    public static List<Problem> of(List<Mapping> mappings, Naming naming) {
        List<Problem> problems = new ArrayList<>();
        Map<TableName, Table> taken = new HashMap<>();
        for (Mapping mapping : mappings) {
            Table table = mapping.table();
            TableName name = naming.place(mapping);
            Table rival = taken.put(naming.fold(name), table);
            if (rival != null) {
                problems.add(new Problem(
                        null,
                        table + " and " + rival + " would both be copied to " + name,
                        "give one of them another name with `as` under `tables`, or leave it out"));
            }
            String objection = Naming.isOwn(name)
                            || (!naming.hasSchemas()
                                    && Naming.ignoringCase(name.name()).startsWith(Naming.OWN + "_"))
                    ? "is kept for Millrace's own tables"
                    : naming.objection().apply(name.name());
            objection = objection.isEmpty() ? naming.objection().apply(name.schema()) : objection;
            if (!objection.isEmpty()) {
                problems.add(new Problem(
                        table.name(),
                        "the name " + name + " " + objection,
                        "give it another with `as` under `tables`"));
            }
            checkColumns(mapping, naming, problems);
        }
        return problems;
    }

    private static void checkColumns(Mapping mapping, Naming naming, List<Problem> problems) {
        Map<String, String> taken = new HashMap<>();
        for (int index = 0; index < mapping.table().columns().size(); index++) {
            String own = mapping.table().columns().get(index).name();
            String name = naming.column(mapping, index);
            String rival = taken.put(naming.columnFold().apply(name), own);
            String objection = !name.isEmpty() && Naming.ignoringCase(name).equals(naming.rowNumber())
                    ? "is the target's own name for a row's number"
                    : naming.objection().apply(name);
            if (rival != null || !objection.isEmpty()) {
                problems.add(new Problem(
                        mapping.table().name(),
                        rival != null
                                ? "the target cannot tell the columns " + rival + " and " + own + " apart"
                                : "the name of the column " + name + " " + objection,
                        "under this table in `tables`, write `rename: {" + own + ": another_name}`"));
            }
        }
    }
}
