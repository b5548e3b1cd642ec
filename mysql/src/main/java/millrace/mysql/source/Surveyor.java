package millrace.mysql.source;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Column;
import millrace.api.data.Reference;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.data.ValueType;
import millrace.api.source.Survey;
import millrace.api.source.TableFilter;
import millrace.mysql.binlog.Orphans;
import millrace.mysql.catalog.Attribute;
import millrace.mysql.catalog.Catalog;
import millrace.mysql.catalog.ForeignKey;
import millrace.mysql.catalog.Index;
import millrace.mysql.catalog.MergeTables;
import millrace.mysql.catalog.Relation;
import millrace.mysql.session.Server;
import millrace.mysql.values.CodePages;
import millrace.mysql.values.Form;
import millrace.mysql.values.MysqlType;
import millrace.mysql.values.TypeTable;
import millrace.sql.Sql;
import millrace.sql.match.Naming;

/** Turns the catalog into tables, and finds what would keep each from being captured. */
final class Surveyor {
    /** Others keep their rows elsewhere, where they change with no trace in this log. */
    private static final Set<String> LOGGED_ENGINES =
            Set.of("innodb", "myisam", "aria", "memory", "archive", "csv", "rocksdb");

    private static final Set<Form> TIMES = Set.of(Form.DATE, Form.DATETIME, Form.TIMESTAMP, Form.TIME);
    private static final String OR_SKIP = "; or leave the table out with `skip: true`";

    private final Server server;
    private final Connection connection;
    private final CodePages characters;
    private final Catalog catalog;
    private final String database;
    private final boolean captures;
    private final Map<String, Relation> relations = new LinkedHashMap<>();
    private final Map<String, List<ForeignKey>> foreignKeys;
    private final MergeTables merges;
    private final List<Problem> problems = new ArrayList<>();
    private final Set<TableName> busy = new HashSet<>();

    Surveyor(Server server, Connection connection, CodePages characters, TableFilter wanted, boolean captures)
            throws SQLException {
        this.captures = captures;
        this.server = server;
        this.connection = connection;
        this.characters = characters;
        this.database = Sql.one(connection, "SELECT database()", row -> row.getString(1));
        this.catalog = new Catalog(connection);
        Predicate<String> isWanted = name -> Naming.isOwn(new TableName("", name))
                ? wanted.wantsOwn(new TableName(database, name))
                : wanted.wants(new TableName(database, name), true);
        catalog.unopened().forEach((name, reason) -> {
            if (isWanted.test(name)) {
                leaveOut(new TableName(database, name), reason);
            }
        });
        catalog.relations((name, kind) ->
                        (kind.equals("BASE TABLE") || kind.equals("SYSTEM VERSIONED")) && isWanted.test(name))
                .forEach(relation -> relations.put(relation.name(), relation));
        this.foreignKeys = !captures
                ? Map.of()
                : ForeignKey.read(catalog).stream().collect(Collectors.groupingBy(ForeignKey::table));
        this.merges = captures
                        && relations.values().stream()
                                .anyMatch(relation -> relation.engine().equalsIgnoreCase("MyISAM"))
                ? MergeTables.read(connection)
                : new MergeTables(Map.of());
    }

    private void leaveOut(TableName table, String reason) {
        if (!reason.startsWith("Lock wait timeout") && !reason.startsWith("Deadlock")) {
            throw ReplicationException.stop(
                    new Problem(table, "the source cannot open it: " + reason, "repair or drop it" + OR_SKIP));
        }
        // With no log, nothing would take the table in later.
        if (!captures) {
            throw locked(table);
        }
        busy.add(table);
    }

    static ReplicationException locked(TableName table) {
        return ReplicationException.retry(table + " is locked for DDL at the source");
    }

    /** The wanted tables that the survey lacks, because DDL has them locked. */
    Set<TableName> busy() {
        return busy;
    }

    /** A table that is gone, from its stored shape. Empty if one of its types cannot be read. */
    static Optional<Table> recall(
            Server server, Connection connection, CodePages characters, TableName name, Shape shape)
            throws SQLException {
        List<Column> columns = new ArrayList<>();
        for (Attribute column : shape.columns()) {
            Optional<TypeTable.Entry> entry = TypeTable.find(column);
            if (entry.isEmpty()) {
                return Optional.empty();
            }
            MysqlType type =
                    new MysqlType(column, entry.get(), characters.of(connection, column.charset()), server.isMariaDb());
            columns.add(new Column(column.name(), type, column.nullable(), column.isGenerated()));
        }
        List<String> names = columns.stream().map(Column::name).toList();
        return Optional.of(new Table(
                name,
                true,
                columns,
                shape.key().stream().map(names::indexOf).toList(),
                true,
                shape.toString(),
                List.of()));
    }

    Survey survey(Map<Table, Relation> found, Privileges privileges) throws SQLException {
        boolean fullImages = !captures || Sql.holds(connection, "SELECT @@global.binlog_row_image = 'FULL'");
        List<Table> tables = new ArrayList<>();
        for (Relation relation : relations.values()) {
            Table table = table(relation, fullImages);
            found.put(table, relation);
            tables.add(table);
        }
        checkCascadesThroughTimes(tables);
        List<Table> locked = tables.stream()
                .filter(table -> captures
                        && !(server.isMariaDb()
                                && requireNonNull(found.get(table)).isInnoDb()))
                .toList();
        return new Survey(database, tables, problems, privileges.toLock(connection, locked));
    }

    private Table table(Relation relation, boolean fullImages) throws SQLException {
        TableName name = new TableName(database, relation.name());
        if (captures && !relation.kind().equals("BASE TABLE")) {
            problems.add(new Problem(
                    name,
                    "it is system-versioned, and the log mixes its history with its rows",
                    "DROP SYSTEM VERSIONING" + OR_SKIP));
        } else if (captures && !LOGGED_ENGINES.contains(relation.engine().toLowerCase(Locale.ROOT))) {
            problems.add(new Problem(
                    name,
                    "the rows of its engine, " + relation.engine() + ", can change with no trace in the log",
                    "make it InnoDB" + OR_SKIP));
        } else {
            merges.over(name)
                    .ifPresent(merge -> problems.add(new Problem(
                            name,
                            "the log has writes through the MERGE table " + merge + " under that name alone",
                            "drop " + merge + OR_SKIP)));
        }
        List<Column> columns = new ArrayList<>();

        for (Attribute attribute : relation.attributes()) {
            columns.add(
                    new Column(attribute.name(), type(name, attribute), attribute.nullable(), attribute.isGenerated()));
        }
        List<Integer> key = key(relation);
        List<Reference> references = references(name, relation);
        List<Link> links = references.stream()
                .map(reference -> Link.of(
                        reference,
                        relation.columnNames(),
                        requireNonNull(relations.get(reference.parent().name())).columnNames()))
                .toList();
        Shape shape = Shape.of(relation, key, links);
        return new Table(name, true, columns, key, fullImages || key.isEmpty(), shape.toString(), references);
    }

    private MysqlType type(TableName table, Attribute column) throws SQLException {
        Optional<TypeTable.Entry> entry = TypeTable.find(column);
        if (entry.isEmpty()) {
            problems.add(new Problem(
                    table,
                    "Millrace cannot read its column " + column.name() + ", of the type " + column.columnType(),
                    (TypeTable.names().contains(column.typeName())
                                    ? "ALTER TABLE " + Server.quote(table.name()) + " FORCE"
                                    : "change that type")
                            + OR_SKIP));
        }
        TypeTable.Entry unread =
                new TypeTable.Entry(0, Form.BYTES, ValueType.of(ValueType.Kind.BINARY), UnaryOperator.identity());
        return new MysqlType(
                column, entry.orElse(unread), characters.of(connection, column.charset()), server.isMariaDb());
    }

    /** The primary key, or else the unique index that the server takes for one. */
    private static List<Integer> key(Relation relation) {
        Comparator<Index> serversChoice = Comparator.comparing(index -> !index.isPrimary()
                && index.columns().stream()
                        .noneMatch(name -> attribute(relation, name).primary()));
        return relation.indexes().stream()
                .filter(index -> index.unique() && (index.whole() || index.isPrimary()))
                .filter(index -> index.columns().stream()
                        .noneMatch(name -> attribute(relation, name).nullable()))
                .min(serversChoice)
                .map(index -> index.columns().stream()
                        .map(relation.columnNames()::indexOf)
                        .toList())
                .orElse(List.of());
    }

    private static Attribute attribute(Relation relation, String name) {
        int index = relation.columnNames().indexOf(name);
        if (index < 0) {
            throw ReplicationException.retry(relation.name() + " was altered while its columns were read");
        }
        return relation.attributes().get(index);
    }

    private List<Reference> references(TableName name, Relation relation) throws SQLException {
        List<ForeignKey> keys = foreignKeys.getOrDefault(relation.name(), List.of());
        String ddl = keys.isEmpty() ? "" : ForeignKey.ddlOf(connection, relation.name());
        List<Reference> references = new ArrayList<>();
        for (ForeignKey key : keys) {
            Reference.Action onDelete = key.action(ddl, "DELETE");
            Reference.Action onUpdate = key.action(ddl, "UPDATE");
            if (onDelete == Reference.Action.NONE && onUpdate == Reference.Action.NONE) {
                continue;
            }
            Relation parent = key.parent().schema().equals(database)
                    ? relations.get(key.parent().name())
                    : null;
            if (parent == null) {
                problems.add(Orphans.withoutParent(name, key.parent()));
            } else if ((onDelete == Reference.Action.SET_NULL || onUpdate != Reference.Action.NONE)
                    && computesFrom(relation, key.columns())) {
                problems.add(new Problem(
                        name,
                        "cascades from " + key.parent()
                                + " change a column that another is generated from, and a target cannot work that one out",
                        "drop the generated column" + OR_SKIP));
            } else {
                references.add(new Reference(
                        name,
                        indexes(relation, key.columns()),
                        key.parent(),
                        indexes(parent, key.parentColumns()),
                        onDelete,
                        onUpdate));
            }
        }
        return references;
    }

    private static boolean computesFrom(Relation relation, List<String> columns) {
        return relation.attributes().stream()
                .anyMatch(column -> columns.stream().map(Server::quote).anyMatch(column.expression()::contains));
    }

    private static List<Integer> indexes(Relation relation, List<String> names) {
        List<String> folded =
                relation.columnNames().stream().map(Naming::ignoringCase).toList();
        return names.stream().map(Naming::ignoringCase).map(folded::indexOf).toList();
    }

    /** The target reads the values back by which a cascade goes on, and a driver may move a time by the JVM's zone. */
    private void checkCascadesThroughTimes(List<Table> tables) {
        Set<TableName> children = tables.stream()
                .filter(table -> !table.references().isEmpty())
                .map(Table::name)
                .collect(Collectors.toSet());
        for (Table table : tables) {
            for (Reference reference : table.references()) {
                if (children.contains(reference.parent())
                        && reference.columns().stream()
                                .anyMatch(column -> TIMES.contains(
                                        ((MysqlType) table.columns().get(column).type()).form()))) {
                    problems.add(new Problem(
                            table.name(),
                            "cascades reach it through " + reference.parent()
                                    + " by a date or a time, and a target cannot work those out",
                            "leave the table out with `skip: true`"));
                }
            }
        }
    }
}
