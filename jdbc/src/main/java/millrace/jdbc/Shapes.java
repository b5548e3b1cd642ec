package millrace.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import millrace.api.data.Column;
import millrace.api.data.Edit;
import millrace.api.data.Facts;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.api.source.Past;
import millrace.sql.shape.Outline;

/** The stored shapes of tables that only a driver describes. Columns are known by their names. */
final class Shapes {
    private Shapes() {}

    static List<Evolution> evolve(List<Table> tables, Map<TableName, Past> pasts) {
        List<Evolution> evolutions = new ArrayList<>();
        for (Table table : tables) {
            Past past = pasts.get(table.name());
            if (past != null) {
                List<Edit> edits = outline(table.shape()).editsFrom(outline(past.shape()));
                evolutions.add(new Evolution(table.name(), table, edits, null, "", false));
            }
        }
        return evolutions;
    }

    static String shapeOf(List<Column> columns, List<String> key) {
        Facts facts = new Facts().putList("key", key);
        for (int number = 0; number < columns.size(); number++) {
            Column column = columns.get(number);
            facts.put(
                    "column:" + number,
                    new Facts()
                            .put("name", column.name())
                            .put("type", column.type().declaration())
                            .put("nullable", column.nullable()));
        }
        return facts.toString();
    }

    private static Outline outline(String shape) {
        Facts facts = Facts.parse(shape);
        return new Outline(
                facts.numbered("column").values().stream()
                        .map(column -> new Outline.Field(
                                column.get("name"), column.get("name"), column.get("type"), column.flag("nullable")))
                        .toList(),
                facts.list("key"),
                List.of());
    }
}
