package millrace.mysql.target;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.data.Column;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.target.Destination;
import millrace.mysql.catalog.Attribute;
import millrace.mysql.catalog.Catalog;
import millrace.mysql.catalog.Index;
import millrace.mysql.catalog.Relation;
import millrace.mysql.session.Server;
import millrace.mysql.values.CodePage;
import millrace.mysql.values.CodePages;
import millrace.mysql.values.MysqlType;
import millrace.mysql.values.TypeTable;
import millrace.sql.Sql;
import millrace.sql.match.Copy;
import millrace.sql.match.HeldColumn;
import millrace.sql.match.HeldIndex;
import millrace.sql.match.HeldTable;
import millrace.sql.match.Naming;
import millrace.sql.values.Holder;
import org.jspecify.annotations.Nullable;

/** Reads the target's tables, and what would make a copy in one of them wrong. */
final class HeldTables {
    private static final String TRIGGERS =
            "SELECT event_object_table, trigger_name, action_statement, action_timing FROM information_schema.triggers WHERE trigger_schema = database()";

    private final CodePages characters = new CodePages();

    /** The type of each column that was read last, by its table's name and its own. */
    private final Map<String, Map<String, MysqlType>> types = new ConcurrentHashMap<>();

    private volatile boolean allowsWatching;

    /** The body is hidden from a user without the privilege TRIGGER. */
    private record Trigger(
            String table, String name, @Nullable String body, String timing) {
        /** Whether it comes too late to change its row, and names no procedure and none of these tables. */
        boolean onlyWatches(List<Relation> tables) {
            return body != null
                    && timing.equals("AFTER")
                    && Stream.concat(Stream.of("CALL"), tables.stream().map(Relation::name))
                            .noneMatch(word -> Pattern.compile("(?iu)(?<![\\w$])" + Pattern.quote(word) + "(?![\\w$])")
                                    .matcher(body)
                                    .find());
        }
    }

    /** Where applications write to the copies, they have triggers for those writes. */
    void allowWatchingTriggers() {
        allowsWatching = true;
    }

    List<HeldTable> read(Connection connection, String database, Predicate<TableName> wanted) throws SQLException {
        List<Relation> relations =
                new Catalog(connection).relations((name, kind) -> wanted.test(new TableName(database, name)));
        Map<String, List<Trigger>> triggers = Sql.list(
                        connection,
                        TRIGGERS,
                        row -> new Trigger(row.getString(1), row.getString(2), row.getString(3), row.getString(4)))
                .stream()
                .collect(Collectors.groupingBy(Trigger::table));
        List<HeldTable> tables = new ArrayList<>();
        for (Relation relation : relations) {
            List<Trigger> own = triggers.getOrDefault(relation.name(), List.of());
            List<Problem> objections = objections(
                    relation,
                    own.stream()
                            .filter(trigger -> !allowsWatching || !trigger.onlyWatches(relations))
                            .toList());
            tables.add(new HeldTable(
                    new TableName(database, relation.name()),
                    relation.created(),
                    columns(connection, relation, objections),
                    relation.indexes().stream()
                            .filter(Index::ordered)
                            .map(index -> new HeldIndex(
                                    index.name(), index.columns(), index.isPrimary(), index.unique(), index.whole()))
                            .toList(),
                    Set.of(),
                    own.isEmpty() ? Set.of(Destination.Trait.REPLACEABLE) : Set.of(),
                    objections));
        }
        return tables;
    }

    /** A copy's written columns, as a table that can be read like a source's. */
    Table asSource(Copy copy) {
        Map<String, MysqlType> ofTable =
                requireNonNull(types.get(copy.held().name().name()));
        List<Column> columns = copy.columns().stream()
                .map(column -> new Column(
                        column.column().name(),
                        requireNonNull(ofTable.get(column.column().name())),
                        true,
                        false))
                .toList();
        return new Table(copy.held().name(), true, columns, List.of(), true, "", List.of());
    }

    private List<HeldColumn> columns(Connection connection, Relation relation, List<Problem> objections)
            throws SQLException {
        List<HeldColumn> columns = new ArrayList<>();
        Map<String, MysqlType> ofTable = new HashMap<>();
        types.put(relation.name(), ofTable);
        for (Attribute column : relation.attributes()) {
            CodePage page = characters.of(connection, column.charset());
            Optional<Holder> holder = TypeTable.find(column).map(entry -> TypeTable.holder(entry, page));
            TypeTable.find(column)
                    .ifPresent(entry -> ofTable.put(column.name(), new MysqlType(column, entry, page, false)));
            if (holder.isEmpty()) {
                objections.add(new Problem(
                        null,
                        "Millrace cannot write the target's column " + column.name() + ", of the type "
                                + column.columnType(),
                        "change that type"));
            }
            columns.add(new HeldColumn(
                    column.name(),
                    column.declaration(),
                    column.isGenerated(),
                    column.needsValue(),
                    column.looseCollation(),
                    holder.orElse(value -> null),
                    // A text would be compared as a JSON string.
                    column.typeName().equals("json") ? "CAST(? AS JSON)" : "?",
                    false,
                    quirks(column)));
        }
        return columns;
    }

    private static Set<HeldColumn.Quirk> quirks(Attribute column) {
        Set<HeldColumn.Quirk> quirks = EnumSet.noneOf(HeldColumn.Quirk.class);
        if (column.extra().contains("auto_increment")
                || (column.typeName().equals("timestamp") && !column.nullable())) {
            quirks.add(HeldColumn.Quirk.FILLS_NULL);
        }
        if (column.extra().contains("on update")) {
            quirks.add(HeldColumn.Quirk.STAMPED);
        }
        return quirks;
    }

    private static List<Problem> objections(Relation relation, List<Trigger> triggers) {
        List<Problem> objections = new ArrayList<>();
        if (relation.engine().isEmpty()) {
            objections.add(new Problem(null, relation.name() + " is a view at the target", "rename or drop it"));
        } else if (!relation.isInnoDb()) {
            objections.add(new Problem(
                    null,
                    "the target's table is " + relation.engine()
                            + ", which cannot commit its rows together with their position",
                    "at the target, ALTER TABLE " + Server.quote(relation.name()) + " ENGINE = InnoDB"));
        }
        for (Trigger trigger : triggers) {
            String body = trigger.body();
            if (body == null) {
                objections.add(new Problem(
                        null,
                        "the target's trigger " + trigger.name()
                                + " could change replicated rows, and its user may not read it",
                        "at the target, GRANT TRIGGER ON " + Server.quote(relation.name()) + " TO that user"));
            } else if (!Naming.ignoringCase(body).contains(MysqlFlavor.OWN_VARIABLE)) {
                objections.add(new Problem(
                        null,
                        "the target's trigger " + trigger.name()
                                + " would fire on replicated rows, and could change them",
                        "drop it, or have it test " + MysqlFlavor.OWN_VARIABLE
                                + ", which is 1 in Millrace's sessions and NULL in others"));
            }
        }
        return objections;
    }
}
