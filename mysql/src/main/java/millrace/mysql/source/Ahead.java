package millrace.mysql.source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import millrace.api.data.Position;
import millrace.api.data.TableName;
import millrace.mysql.binlog.BinlogPosition;
import millrace.mysql.binlog.BinlogStream;
import millrace.mysql.binlog.DdlHistory;
import millrace.mysql.binlog.Lineage;
import millrace.mysql.statement.Effect;
import org.jspecify.annotations.Nullable;

/** The DDL that is not applied yet. It has no context if the log was not read. */
final class Ahead {
    private final List<DdlHistory.Entry> entries;
    private final BinlogStream.@Nullable Context context;

    /** The places of the entries that name each table, or with an empty name a whole database. */
    private final Map<TableName, List<Integer>> places = new HashMap<>();

    Ahead(List<DdlHistory.Entry> entries, BinlogStream.@Nullable Context context) {
        this.entries = entries;
        this.context = context;
        for (int place = 0; place < entries.size(); place++) {
            for (TableName table : entries.get(place).effect().tables()) {
                places.computeIfAbsent(fold(table), unused -> new ArrayList<>()).add(place);
            }
        }
    }

    BinlogStream.@Nullable Context context() {
        return context;
    }

    /** Those that a table's copy has yet to take. */
    List<DdlHistory.Entry> on(TableName table, Lineage pending, @Nullable Position since) {
        return withIndexing(table, pending, since).stream()
                .filter(entry -> entry.effect().alters())
                .toList();
    }

    /** The same, and those that only concern a unique index or a foreign key. */
    List<DdlHistory.Entry> withIndexing(TableName table, Lineage pending, @Nullable Position since) {
        return placesOf(table)
                .sorted()
                .distinct()
                .map(entries::get)
                .filter(entry -> !pending.accountsFor(entry.end()) && (since == null || !since.covers(entry.end())))
                .toList();
    }

    /** Those before the {@code first} that a copy has yet to take, while its table had one of these names. */
    List<DdlHistory.Entry> under(Map<TableName, BinlogPosition> names, DdlHistory.Entry first, Lineage pending) {
        int end = entries.indexOf(first);
        return names.entrySet().stream()
                .flatMap(name -> placesOf(name.getKey())
                        .filter(place -> place < end
                                && name.getValue().covers(entries.get(place).end())))
                .sorted()
                .distinct()
                .map(entries::get)
                .filter(entry -> !pending.accountsFor(entry.end()))
                .toList();
    }

    private Stream<Integer> placesOf(TableName table) {
        return Stream.of(table, new TableName(table.schema(), ""))
                .flatMap(name -> places.getOrDefault(fold(name), List.of()).stream());
    }

    TableName lastNameOf(TableName table) {
        TableName name = table;
        for (DdlHistory.Entry entry : entries) {
            List<TableName> pairs = entry.effect().renames() ? entry.effect().tables() : List.of();
            for (int at = 0; at + 1 < pairs.size(); at += 2) {
                name = isSame(pairs.get(at), name) ? pairs.get(at + 1) : name;
            }
        }
        return name;
    }

    /**
     * A table's earlier names, each with the end of the statement that took it away. It has some only if its first statement gives
     * it its name, and does not take that from another table first.
     */
    Map<TableName, BinlogPosition> namesBefore(TableName table, DdlHistory.Entry first) {
        Map<TableName, BinlogPosition> names = new HashMap<>();
        List<TableName> named = first.effect().tables();
        int place = named.stream().map(each -> isSame(each, table)).toList().indexOf(true);
        TableName name = table;
        for (int at = place % 2 == 1 ? entries.indexOf(first) : -1; at >= 0; at--) {
            Effect effect = entries.get(at).effect();
            for (int to = effect.renames() ? effect.tables().size() - 1 : 0; to > 0; to -= 2) {
                if (isSame(effect.tables().get(to), name)) {
                    name = effect.tables().get(to - 1);
                    names.putIfAbsent(name, entries.get(at).end());
                }
            }
        }
        return names;
    }

    private boolean isSame(TableName one, TableName other) {
        return fold(one).equals(fold(other));
    }

    private TableName fold(TableName name) {
        return context == null ? name : context.fold(name);
    }
}
