package millrace.app.show;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import millrace.api.data.TableName;
import millrace.api.sync.Settlement;
import millrace.engine.report.Words;
import org.jspecify.annotations.Nullable;

/**
 * Settled conflicts, for people or as JSON.
 *
 * @param counts of all, of which the {@code newest} may be only a part
 */
public record ConflictsReport(List<Settlement> newest, Map<TableName, Long> counts) {
    public String text() throws IOException {
        if (newest.isEmpty()) {
            return "There have been no conflicts.";
        }
        StringJoiner text = new StringJoiner("\n");
        for (Settlement conflict : newest) {
            text.add(Spelling.time(conflict.settled()) + "  " + conflict.table() + " " + conflict.key() + ": "
                    + (conflict.late() ? "late " : "") + conflict.kind() + ", the " + winner(conflict) + " won ("
                    + conflict.rule() + ")");
            text.add("  source " + describe(conflict.source()));
            text.add("  target " + describe(conflict.target()));
        }
        return text.add(Words.count(all(), "conflict") + " in all"
                        + (all() > newest.size() ? ", of which these are the newest. --last lists more." : "."))
                .toString();
    }

    public String json(String name) throws IOException {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        object.put("name", name);
        object.put("count", all());
        object.put("conflicts", newest.stream().map(ConflictsReport::object).toList());
        return StatusJson.print(object);
    }

    private long all() {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    private static Map<String, @Nullable Object> object(Settlement conflict) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        object.put("table", conflict.table().toString());
        object.put("key", conflict.key());
        object.put("kind", conflict.kind());
        object.put("rule", conflict.rule());
        object.put("winner", winner(conflict));
        object.put("late", conflict.late());
        object.put("source", conflict.source().row());
        object.put("source_time", conflict.source().time().toString());
        object.put("target", conflict.target().row());
        object.put("target_time", conflict.target().time().toString());
        object.put("settled", conflict.settled().toString());
        return object;
    }

    private static String winner(Settlement conflict) {
        return conflict.sourceWon() ? "source" : "target";
    }

    private static String describe(Settlement.Version version) throws IOException {
        Map<String, @Nullable Object> row = version.row();
        return Spelling.time(version.time()) + "  " + (row == null ? "deleted" : StatusJson.print(row));
    }
}
