package millrace.engine.kind;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.data.TableKind;

/** Finds the groups that differ only in how a text is spelled. Only the source knows that, by its column's collation. */
final class Spellings {
    private Spellings() {}

    /** Each set of two or more equal groups, in their order. A group is the cells of its columns. */
    static List<List<ByteBuffer>> equalOnes(AggregateForm form, List<ByteBuffer> groups) {
        Table table = form.table();
        int width = ((TableKind.Aggregate) form.kind()).groups().size();
        List<Row> rows = groups.stream()
                .map(group -> new Row(group.array(), group.arrayOffset(), group.limit()))
                .toList();
        List<Map<String, String>> keys = new ArrayList<>();
        for (int column = 0; column < width; column++) {
            keys.add(keysOf(form, column, rows));
        }
        Map<List<Object>, List<ByteBuffer>> sets = new LinkedHashMap<>();
        for (int at = 0; at < rows.size(); at++) {
            Row row = rows.get(at);
            List<Object> key = new ArrayList<>();
            for (int column = 0; column < width; column++) {
                int cell = row.cell(column);
                key.add(
                        table.value(row, column) instanceof String text
                                ? keys.get(column).getOrDefault(text, text)
                                : ByteBuffer.wrap(row.bytes(), cell, row.next(cell) - cell));
            }
            sets.computeIfAbsent(key, unused -> new ArrayList<>(1)).add(groups.get(at));
        }
        return sets.values().stream().filter(set -> set.size() > 1).toList();
    }

    private static Map<String, String> keysOf(AggregateForm form, int column, List<Row> rows) {
        List<String> texts = rows.stream()
                .map(row -> form.table().value(row, column) instanceof String text ? text : null)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        List<String> keys = texts.size() < 2 ? texts : form.equalityKeys(column, texts);
        Map<String, String> byText = new HashMap<>();
        for (int place = 0; place < texts.size(); place++) {
            byText.put(texts.get(place), keys.get(place));
        }
        return byText;
    }
}
