package millrace.postgres.target;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import millrace.api.connector.Problem;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.target.Destination;
import millrace.api.target.Inspection;
import millrace.api.target.Mapping;
import millrace.postgres.catalog.Catalog;
import millrace.postgres.catalog.Locales;
import millrace.postgres.catalog.Relation;
import millrace.postgres.session.Quote;
import millrace.postgres.values.PostgresType;
import millrace.sql.Sql;
import millrace.sql.match.Match;
import millrace.sql.match.NameCheck;
import millrace.sql.match.Naming;
import org.jspecify.annotations.Nullable;

/** Sets each source table beside the target's table of its name, and finds what would make the copy wrong or fail. */
final class Inspector {
    private static final int MOST_COLUMNS = 1_600;

    private static final String ABILITIES = """
            SELECT pg_is_in_recovery(), has_database_privilege(current_database(), 'CREATE'),
              quote_ident(current_user), quote_ident(current_database()),
              ARRAY(SELECT nspname::text FROM pg_namespace),
              ARRAY(SELECT nspname::text FROM pg_namespace WHERE has_schema_privilege(oid, 'CREATE')),
              ARRAY(SELECT oid::int8 FROM pg_class WHERE relkind IN ('r', 'p') AND has_table_privilege(oid, 'TRUNCATE')),
              has_database_privilege(current_database(), 'TEMP'),
              EXISTS (SELECT FROM pg_language WHERE lanname = 'plpgsql' AND has_language_privilege(oid, 'USAGE'))
            """;

    private record Abilities(
            boolean standby,
            boolean createsSchemas,
            String role,
            String database,
            Set<String> schemas,
            Set<String> openSchemas,
            Set<Long> truncatable,
            boolean createsTemporaries,
            boolean runsBlocks) {}

    private final Connection connection;
    private final Naming naming;
    private final List<Mapping> mappings;
    private final Set<TableName> names;
    private final boolean twoWay;
    private final Catalog catalog;
    private final Dependents dependents;
    private final Conversions conversions;
    private final Abilities abilities;
    private final List<Problem> problems = new ArrayList<>();
    private @Nullable List<String> localeRules;

    Inspector(Connection connection, Naming naming, List<Mapping> mappings, boolean twoWay) throws SQLException {
        this.connection = connection;
        this.twoWay = twoWay;
        this.naming = naming;
        this.mappings = mappings;
        this.names = mappings.stream().map(naming::place).collect(Collectors.toSet());
        this.catalog = new Catalog(connection, "", relation -> names.contains(relation.name()));
        this.dependents = new Dependents(connection);
        this.conversions = new Conversions(connection, catalog.types());
        this.abilities = Sql.one(
                connection,
                ABILITIES,
                row -> new Abilities(
                        row.getBoolean(1),
                        row.getBoolean(2),
                        row.getString(3),
                        row.getString(4),
                        Set.of((String[]) row.getArray(5).getArray()),
                        Set.of((String[]) row.getArray(6).getArray()),
                        Set.of((Long[]) row.getArray(7).getArray()),
                        row.getBoolean(8),
                        row.getBoolean(9)));
    }

    /** Whether the role may run a {@link RowLoop}. */
    boolean mayLoop() {
        return abilities.runsBlocks();
    }

    /** Puts each table that can be read into {@code found}. */
    Inspection inspect(Map<TableName, TargetTable> found) throws SQLException {
        if (abilities.standby()) {
            problems.add(new Problem(null, "the target is a standby", "name a server that takes writes"));
        }
        if (!abilities.schemas().contains("millrace")) {
            checkCreate(null, "millrace");
        }
        Map<TableName, Relation> relations =
                catalog.chosen().stream().collect(Collectors.toMap(Relation::name, Function.identity()));
        problems.addAll(NameCheck.of(mappings, naming));
        List<Destination> destinations = new ArrayList<>();
        for (Mapping mapping : mappings) {
            Table table = mapping.table();
            TableName name = naming.place(mapping);
            if (!abilities.createsTemporaries()
                    && table.columns().stream()
                            .anyMatch(column -> column.type() instanceof PostgresType own
                                    && own.base().array() == 0)) {
                problems.add(new Problem(
                        table.name(),
                        "its arrays travel in a temporary type, which the target's role may not create",
                        "GRANT TEMPORARY ON DATABASE " + abilities.database() + " TO " + abilities.role()));
            }
            Relation relation = relations.get(name);
            checkLocale(mapping, relation);
            if (relation == null) {
                checkCreate(table.name(), name.schema());
                problems.addAll(Match.tooWide(mapping, MOST_COLUMNS));
                problems.addAll(Match.unlikeCascades(mapping, type -> ""));
            }
            if (relation == null || !isUsable(table, relation)) {
                found.remove(table.name());
                destinations.add(
                        Match.unmatched(mapping, name, relation == null ? "" : String.valueOf(relation.oid())));
            } else {
                TargetTable target = new TableMatch(mapping, relation, catalog, conversions, problems)
                        .match(naming, dependents, abilities.truncatable().contains(relation.oid()));
                found.put(table.name(), target);
                destinations.add(target.destination());
            }
        }
        return new Inspection(destinations, problems);
    }

    /** The target computes a generated column anew, by its own locale. A copy that is yet to be reshaped will have a plain one. */
    private void checkLocale(Mapping mapping, @Nullable Relation relation) throws SQLException {
        for (int index = 0; index < mapping.table().columns().size(); index++) {
            if (!(mapping.table().columns().get(index).type() instanceof PostgresType own)
                    || own.localeRules().isEmpty()) {
                continue;
            }
            String name = mapping.nameOf(index);
            boolean computed = relation == null
                    ? !mapping.reshapes()
                    : catalog.attributes(relation).stream()
                            .anyMatch(held -> held.name().equals(name)
                                    && !catalog.locales().reliedOnBy(held).isEmpty());
            localeRules = localeRules == null ? Locales.rulesOf(connection) : localeRules;
            if (computed && !localeRules.containsAll(own.localeRules())) {
                problems.add(new Problem(
                        mapping.table().name(),
                        "its generated column " + name
                                + " depends on the database's locale, and the target's would give other values",
                        "create the target's database with the source's locale, or name a collation in that expression, or leave the"
                                + " column out with `exclude`"));
            }
        }
    }

    private void checkCreate(@Nullable TableName table, String schema) {
        boolean exists = abilities.schemas().contains(schema);
        if (exists ? !abilities.openSchemas().contains(schema) : !abilities.createsSchemas()) {
            problems.add(new Problem(
                    table,
                    "the target's role may not create " + (exists ? "tables in " : "") + "the schema " + schema,
                    "GRANT CREATE ON " + (exists ? "SCHEMA " + Quote.name(schema) : "DATABASE " + abilities.database())
                            + " TO " + abilities.role()));
        }
    }

    private boolean isUsable(Table table, Relation relation) {
        String name = Quote.name(relation.name());
        BiConsumer<String, String> add = (cause, remedy) -> problems.add(new Problem(table.name(), cause, remedy));
        if (!relation.isTable()) {
            add.accept(relation.name() + " is a view or a foreign table at the target", "rename or drop it");
            return false;
        }
        if (!relation.readable() || !relation.writable()) {
            add.accept(
                    "the target's role may not read and write " + relation.name(),
                    "GRANT SELECT, INSERT, UPDATE, DELETE, TRUNCATE ON " + name + " TO " + abilities.role());
            return false;
        }
        if (relation.hidesRows()) {
            add.accept(
                    "row security applies to " + relation.name() + " at the target",
                    "ALTER ROLE " + abilities.role() + " BYPASSRLS");
            return false;
        }
        for (Relation leaf : catalog.leaves(relation)) {
            if (!leaf.isTable()) {
                add.accept(
                        "the partition " + leaf.name()
                                + " is a foreign table at the target, whose rows would not commit with the position",
                        "detach it");
                return false;
            }
            if (!leaf.logged()) {
                add.accept(
                        leaf.name() + " is unlogged at the target, so a crash would empty it",
                        "ALTER TABLE " + Quote.name(leaf.name()) + " SET LOGGED");
            }
        }
        if (dependents.isHypertable(relation)) {
            add.accept(
                    "it is a TimescaleDB hypertable at the target, whose rows an update or a delete would miss",
                    "use a plain or a partitioned table");
        }
        for (String rule : dependents.rules(relation)) {
            add.accept(
                    "the target's rule " + rule + " would rewrite replicated changes",
                    "ALTER TABLE " + name + " DISABLE RULE " + rule
                            + "; or ENABLE RULE, and GRANT SET ON PARAMETER session_replication_role TO "
                            + abilities.role());
        }
        checkTriggers(relation, add);
        return true;
    }

    private void checkTriggers(Relation relation, BiConsumer<String, String> add) {
        for (Trigger trigger : dependents.triggers(relation)) {
            if (twoWay && trigger.tellsOwnWrites()) {
                continue;
            }
            if (twoWay && trigger.changesAnyOf(names)) {
                // What it wrote would count as Millrace's own, and never reach the other side.
                add.accept(
                        "the target's trigger " + trigger.name()
                                + " would fire on replicated rows, and make the two sides differ",
                        (trigger.unasked()
                                        ? "GRANT SET ON PARAMETER session_replication_role TO " + abilities.role()
                                        : "ALTER TABLE " + trigger.onTable() + " ENABLE TRIGGER " + trigger.name())
                                + "; or create it WHEN (current_setting('" + Trigger.OWN_SETTING
                                + "', true) IS DISTINCT FROM 'on')");
            } else if (trigger.unasked()) {
                add.accept(
                        "the target's trigger " + trigger.name()
                                + " would fire on replicated rows, and could change them",
                        "GRANT SET ON PARAMETER session_replication_role TO " + abilities.role() + "; or ALTER TABLE "
                                + trigger.onTable() + " DISABLE TRIGGER " + trigger.name()
                                + "; or ENABLE ALWAYS TRIGGER, if it should fire");
            }
        }
    }
}
