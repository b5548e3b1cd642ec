package millrace.sql;

import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import millrace.api.data.Bytes;
import millrace.api.data.Facts;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.target.Destination;

/**
 * The keys of a change's rows as a text, in the source's encoding. Each goes with its value in words, which shows whether its
 * bytes still mean the same.
 */
final class StoredKeys {
    private StoredKeys() {}

    /** Empty unless the source's key finds the row at both ends. */
    static String of(Destination destination, RowChange change) {
        Table table = destination.table();
        Facts stored = new Facts();
        if (destination.isFoundBySourceKey()) {
            Stream.of(change.before(), change.after()).filter(Objects::nonNull).forEach(row -> {
                Bytes cells = new Bytes(0);
                table.key().forEach(column -> cells.writeCell(row, row.cell(column)));
                stored.put("key:" + HexFormat.of().formatHex(cells.toArray()), table.describe(row, table.key()));
            });
        }
        return stored.toString();
    }

    /** Empty if any of them does not fit the table as it is now, or if a row has more than the source could give again. */
    static List<Row> read(Destination destination, String stored) {
        Table table = destination.table();
        if (!table.kind().isCopy()) {
            return List.of();
        }
        List<Row> rows = new ArrayList<>();
        for (Map.Entry<String, String> key : Facts.parse(stored).ofKind("key").entrySet()) {
            try {
                rows.add(spread(table, HexFormat.of().parseHex(key.getKey())));
                if (!destination.isFoundBySourceKey()
                        || !table.describe(rows.get(rows.size() - 1), table.key())
                                .equals(key.getValue())) {
                    return List.of();
                }
            } catch (IndexOutOfBoundsException | IllegalArgumentException | DateTimeException e) {
                return List.of();
            }
        }
        return rows;
    }

    private static Row spread(Table table, byte[] cells) {
        Row key = new Row(cells, 0, cells.length);
        Bytes row = new Bytes(cells.length);
        for (int column = 0; column < table.columns().size(); column++) {
            int place = table.key().indexOf(column);
            if (place < 0) {
                row.writeInt(Row.ABSENT);
            } else {
                row.writeCell(key, key.cell(place));
            }
        }
        return row.asRow();
    }
}
