package millrace.mysql.source;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import millrace.api.data.Table;
import millrace.api.source.Remainder;
import millrace.mysql.catalog.Catalog;
import millrace.mysql.catalog.ForeignKey;
import millrace.mysql.session.Failures;
import millrace.mysql.values.MysqlType;
import millrace.sql.Sql;

/** Reads what a source has beside its tables' rows. */
final class Remainders {
    private static final String COUNTERS =
            "SELECT table_name, auto_increment FROM information_schema.tables WHERE table_schema = database() AND auto_increment IS NOT NULL %s";
    private static final List<String> OTHERS = List.of(
            "SELECT lower(table_type), table_name FROM information_schema.tables WHERE table_schema = database() AND table_name NOT LIKE 'millrace\\_%'",
            "SELECT lower(routine_type), routine_name FROM information_schema.routines WHERE routine_schema = database()",
            "SELECT 'trigger', trigger_name FROM information_schema.triggers WHERE trigger_schema = database()",
            "SELECT 'event', event_name FROM information_schema.events WHERE event_schema = database()",
            "SELECT 'check constraint', constraint_name FROM information_schema.check_constraints WHERE constraint_schema = database()");
    private static final String WRITERS = """
            SELECT concat('session ', id) FROM information_schema.innodb_trx
              JOIN information_schema.processlist ON id = trx_mysql_thread_id
            WHERE trx_rows_modified > 0 AND db = database()
            """;

    private Remainders() {}

    static Remainder read(Connection connection, List<Table> all) throws SQLException {
        Map<String, Table> tables =
                all.stream().collect(Collectors.toMap(table -> table.name().name(), Function.identity()));
        List<String> uncopied = new ArrayList<>();
        for (String query : OTHERS) {
            Sql.each(connection, query, row -> {
                if (!row.getString(1).equals("base table") || !tables.containsKey(row.getString(2))) {
                    uncopied.add(row.getString(1).replace("base ", "") + " " + row.getString(2));
                }
            });
        }
        all.forEach(table -> table.columns().stream()
                .map(column -> ((MysqlType) column.type()).column())
                .filter(column -> column.isGenerated()
                        || !requireNonNullElse(column.defaultValue(), "NULL").equals("NULL"))
                .forEach(column ->
                        uncopied.add("default or expression of " + table.name().name() + "." + column.name())));
        Catalog catalog = new Catalog(connection);
        return new Remainder(
                foreignKeys(connection, catalog, tables, uncopied), counters(catalog, tables), uncopied, null);
    }

    /** None if the user may not see them. */
    static List<String> writers(Connection connection) throws SQLException {
        try {
            return Sql.list(connection, WRITERS, row -> row.getString(1));
        } catch (SQLException e) {
            if (Failures.isDenied(e)) {
                return List.of();
            }
            throw e;
        }
    }

    private static List<Remainder.ForeignKey> foreignKeys(
            Connection connection, Catalog catalog, Map<String, Table> tables, List<String> uncopied)
            throws SQLException {
        List<Remainder.ForeignKey> keys = new ArrayList<>();
        for (ForeignKey key : ForeignKey.read(catalog)) {
            Table child = tables.get(key.table());
            Table parent = tables.get(key.parent().name());
            if (child != null && parent != null && parent.name().equals(key.parent())) {
                keys.add(new Remainder.ForeignKey(
                        key.name(),
                        child,
                        child.indexesOf(key.columns()),
                        parent,
                        parent.indexesOf(key.parentColumns()),
                        key.actions(connection),
                        ""));
            } else if (child != null) {
                uncopied.add("foreign key " + key.name() + " on " + key.table());
            }
        }
        return keys;
    }

    private static List<Remainder.Counter> counters(Catalog catalog, Map<String, Table> tables) throws SQLException {
        List<Remainder.Counter> counters = new ArrayList<>();
        catalog.each(COUNTERS, row -> {
            Table table = tables.get(row.getString(1));
            for (int index = 0; table != null && index < table.columns().size(); index++) {
                if (((MysqlType) table.columns().get(index).type())
                        .column()
                        .extra()
                        .contains("auto_increment")) {
                    counters.add(new Remainder.Counter(table, index, row.getLong(2), 1, null));
                }
            }
        });
        return counters;
    }
}
