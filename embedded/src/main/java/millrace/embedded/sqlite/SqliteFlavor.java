package millrace.embedded.sqlite;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.ColumnType;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.data.ValueType;
import millrace.api.target.Destination;
import millrace.jdbc.SqlitePragmas;
import millrace.sql.CopyReader;
import millrace.sql.Sql;
import millrace.sql.match.Blueprint;
import millrace.sql.match.Copy;
import millrace.sql.match.HeldColumn;
import millrace.sql.match.HeldIndex;
import millrace.sql.match.HeldTable;
import millrace.sql.match.Naming;
import millrace.sql.match.Written;
import millrace.sql.plain.Bulk;
import millrace.sql.plain.Flavor;
import millrace.sql.values.Holder;
import org.jspecify.annotations.Nullable;

/** The user's tables in SQLite. Its fastest way to write is a prepared statement for each row. */
final class SqliteFlavor implements Flavor {
    private static final Naming NAMING = new Naming(
            "\"",
            "",
            "main",
            false,
            UnaryOperator.identity(),
            Naming::ignoringCase,
            Naming::ignoringCase,
            name -> "",
            "_rowid_");

    private static final Pattern CONFLICT_CLAUSE =
            Pattern.compile("(?i)\\bON\\s+CONFLICT\\s+(REPLACE|IGNORE|ROLLBACK)\\b");
    private static final Pattern COLLATION = Pattern.compile("(?i)\\bCOLLATE\\W+(?!BINARY\\b)\\w");

    /** A table, a view or a trigger. */
    private record Entry(String kind, String name, String table, String sql) {}

    @Override
    public Naming naming() {
        return NAMING;
    }

    @Override
    public List<HeldTable> read(Connection connection, Predicate<TableName> wanted) throws SQLException {
        Map<String, List<Entry>> entries = Sql.list(
                        connection,
                        "SELECT type, name, tbl_name, coalesce(sql, '') FROM sqlite_master",
                        row -> new Entry(row.getString(1), row.getString(2), row.getString(3), row.getString(4)))
                .stream()
                .collect(Collectors.groupingBy(entry -> Naming.ignoringCase(entry.table())));
        List<HeldTable> tables = new ArrayList<>();
        for (List<Entry> ofTable : entries.values()) {
            for (Entry entry : ofTable) {
                if (Set.of("table", "view").contains(entry.kind())
                        && wanted.test(new TableName("main", entry.name()))) {
                    tables.add(table(
                            connection,
                            entry,
                            ofTable.stream()
                                    .filter(each -> each.kind().equals("trigger"))
                                    .toList()));
                }
            }
        }
        return tables;
    }

    private static HeldTable table(Connection connection, Entry table, List<Entry> triggers) throws SQLException {
        // No pragma tells a column's collation, so one anywhere makes every text suspect.
        String collation = COLLATION.matcher(table.sql()).find() ? "declared" : "";
        List<HeldIndex> indexes = indexes(connection, table.name());
        boolean singleKey = indexes.stream()
                .anyMatch(index -> index.primary() && index.columns().size() == 1);
        List<HeldColumn> columns = Sql.list(
                connection,
                "SELECT name, type, hidden > 0, \"notnull\" AND dflt_value IS NULL, pk AND type LIKE 'integer' FROM pragma_table_xinfo(?)",
                row -> {
                    boolean isRowNumber = singleKey && row.getBoolean(5);
                    return new HeldColumn(
                            row.getString(1),
                            row.getString(2),
                            row.getBoolean(3),
                            row.getBoolean(4) && !isRowNumber,
                            row.getString(2).toUpperCase(Locale.ROOT).contains("INT") ? "" : collation,
                            SqliteTypes.holder(row.getString(2)),
                            "?",
                            false,
                            isRowNumber ? Set.of(HeldColumn.Quirk.FILLS_NULL) : Set.of());
                },
                table.name());
        return new HeldTable(
                new TableName("main", table.name()),
                HeldTable.incarnationOf(table.sql()),
                columns,
                indexes,
                Set.of(),
                triggers.isEmpty() ? Set.of(Destination.Trait.REPLACEABLE) : Set.of(),
                objections(table, triggers));
    }

    /** A primary key that is the row's number has no index of its own. */
    private static List<HeldIndex> indexes(Connection connection, String table) throws SQLException {
        List<HeldIndex> indexes = new ArrayList<>();
        List<String> key = SqlitePragmas.primaryKey(connection, table);
        if (!key.isEmpty()) {
            indexes.add(new HeldIndex("", key, true, true, true));
        }
        indexes.addAll(SqlitePragmas.otherIndexes(connection, table));
        return indexes;
    }

    private static List<Problem> objections(Entry table, List<Entry> triggers) {
        List<Problem> objections = new ArrayList<>();
        if (table.kind().equals("view")) {
            objections.add(new Problem(null, table.name() + " is a view at the target", "rename or drop it"));
        }
        if (CONFLICT_CLAUSE.matcher(table.sql()).find()) {
            objections.add(new Problem(
                    null,
                    "the target's table has an ON CONFLICT clause, which would drop rows unseen",
                    "create it without that clause"));
        }
        for (Entry trigger : triggers) {
            if (!Naming.ignoringCase(trigger.sql()).contains(Naming.OWN)) {
                objections.add(new Problem(
                        null,
                        "the target's trigger " + trigger.name()
                                + " would fire on replicated rows, and could change them",
                        "drop it, or if it should fire, put the word millrace in its name"));
            }
        }
        return objections;
    }

    @Override
    public List<String> declare(Table table) {
        return table.columns().stream()
                .map(column -> SqliteTypes.declare(column.type().portable()))
                .toList();
    }

    @Override
    public void create(Connection connection, Blueprint blueprint, List<String> types) throws SQLException {
        Sql.execute(connection, blueprint.createTable(types, true));
    }

    @Override
    public CopyReader reader(Connection connection, Copy copy) {
        return CopyReader.of(
                connection,
                copy.selectAll(Written::name),
                Collections.nCopies(copy.columns().size(), ResultSet::getObject));
    }

    /** A number that it has no form for goes as a word, which no affinity converts. */
    @Override
    public HeldColumn adaptToHistory(HeldColumn column, ColumnType source) {
        Holder word = value -> ValueType.isNotFinite(value) ? value.toString() : null;
        return column.taking(column.holder().or(word), column.parameter(), false);
    }

    @Override
    public boolean retypes() {
        return false;
    }

    @Override
    public String retype(String column, String type, boolean notNull, boolean keepsRows) {
        throw cannotAlter("give the column " + column + " the type " + type);
    }

    @Override
    public String addKey(String key) {
        throw cannotAlter("add a " + key);
    }

    @Override
    public String dropIndex(Copy copy, HeldIndex index) {
        if (index.primary()) {
            throw cannotAlter("change a primary key");
        }
        return Flavor.super.dropIndex(copy, index);
    }

    /** Its own word for these is a syntax error. */
    private static ReplicationException cannotAlter(String change) {
        return ReplicationException.stop(new Problem(
                null,
                "SQLite cannot " + change + " in a table that exists",
                "replace the copy by a table that has that change and the same rows, and run again. Nothing is lost"));
    }

    @Override
    public String exactly(String text) {
        return text + " COLLATE BINARY";
    }

    @Override
    public String oneRow(String table, String condition) {
        return "_rowid_ = (SELECT _rowid_ FROM " + table + " WHERE " + condition + " LIMIT 1)";
    }

    @Override
    public int[] run(PreparedStatement statement, List<@Nullable Object[]> runs) throws SQLException {
        return Flavor.inOneBatch(this, statement, runs);
    }

    @Override
    public Optional<Bulk> bulk(Connection connection) {
        return Optional.empty();
    }
}
