package millrace.mysql.binlog;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import millrace.api.data.TableName;
import org.jspecify.annotations.Nullable;

/** The followed tables by their names, and by the numbers that the log has given them. */
final class TableMaps {
    /** A server numbers a table anew each time that it opens it. */
    private static final int MOST_NUMBERS = 50_000;

    private static final int FIXED_BYTES = Events.HEADER_BYTES + 8;

    private final Map<TableName, Followed> byName = new HashMap<>();
    private final Map<TableName, Heir> byFormerName = new HashMap<>();
    private final boolean ignoresCase;
    private final Map<Long, Described> byNumber = new LinkedHashMap<>(16, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<Long, Described> eldest) {
            return size() > MOST_NUMBERS;
        }
    };

    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Described(byte[] event, @Nullable TableMap map) {}

    /** A table that must get every change, and had another name up to a position. */
    record Heir(Followed table, BinlogPosition until) {}

    TableMaps(List<Followed> followed, boolean ignoresCase) {
        this.ignoresCase = ignoresCase;
        followed.forEach(table -> byName.put(fold(table.table.name()), table));
        followed.stream()
                .filter(table -> table.lossless)
                .forEach(table -> table.lineage
                        .formerTables()
                        .forEach((name, until) -> byFormerName.put(fold(name), new Heir(table, until))));
    }

    Collection<Followed> all() {
        return byName.values();
    }

    /** With an empty name, all of that database's. */
    List<Followed> named(TableName name) {
        TableName folded = fold(name);
        if (name.name().isEmpty()) {
            return all().stream()
                    .filter(table -> fold(table.table.name()).schema().equals(folded.schema()))
                    .toList();
        }
        return Stream.ofNullable(byName.get(folded)).toList();
    }

    /** Takes the description that comes before a statement's rows. Null for a table that is not followed. */
    @Nullable
    TableMap describe(byte[] event) {
        Long number = Events.tableId(event);
        Described known = byNumber.get(number);
        if (known == null
                || !Arrays.equals(event, FIXED_BYTES, event.length, known.event(), FIXED_BYTES, known.event().length)) {
            Cursor body = new Cursor(event, FIXED_BYTES);
            Followed table = byName.get(fold(new TableName(name(body), name(body))));
            known = new Described(event, table == null ? null : new TableMap(table, body));
            byNumber.put(number, known);
        }
        return known.map();
    }

    /** The one that once had the name in this description, if any. */
    @Nullable
    Heir heirOf(byte[] event) {
        if (byFormerName.isEmpty()) {
            return null;
        }
        Cursor body = new Cursor(event, FIXED_BYTES);
        return heirOf(new TableName(name(body), name(body)));
    }

    @Nullable
    Heir heirOf(TableName formerName) {
        return byFormerName.get(fold(formerName));
    }

    /** Null for a table that is not followed. */
    @Nullable
    TableMap find(long number) {
        Described known = byNumber.get(number);
        if (known == null) {
            throw Events.unreadable("rows before their table's description");
        }
        return known.map();
    }

    private static String name(Cursor body) {
        String name = body.text(body.unsignedByte());
        body.skip(1);
        return name;
    }

    private TableName fold(TableName name) {
        return fold(name, ignoresCase);
    }

    static TableName fold(TableName name, boolean ignoresCase) {
        return ignoresCase
                ? new TableName(
                        name.schema().toLowerCase(Locale.ROOT), name.name().toLowerCase(Locale.ROOT))
                : name;
    }
}
