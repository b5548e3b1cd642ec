package millrace.postgres.target;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.data.TableName;
import millrace.postgres.catalog.Relation;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/** The triggers, rules, hypertables, foreign keys and ordinary indexes that hang on the target's tables, each counted for the root of its partitions. */
final class Dependents {
    private static final String TRIGGERS = """
            SELECT coalesce(pg_partition_root(tgrelid), tgrelid)::oid, format('%I.%I', nspname, relname), quote_ident(tgname), tgenabled = 'O', tgdeferrable,
              tgtype & 3 = 3 AND tgtype & 20 <> 0, pg_get_triggerdef(t.oid), CASE lanname WHEN 'plpgsql' THEN prosrc ELSE '' END
            FROM pg_trigger t JOIN pg_class c ON c.oid = tgrelid JOIN pg_namespace n ON n.oid = relnamespace
              JOIN pg_proc p ON p.oid = tgfoid JOIN pg_language l ON l.oid = prolang
            WHERE NOT tgisinternal AND tgparentid = 0
              AND tgenabled IN ('A', CASE current_setting('session_replication_role') WHEN 'replica' THEN 'R' ELSE 'O' END)
            """;

    private static final String RULES = """
            SELECT ev_class, quote_ident(rulename) FROM pg_rewrite
            WHERE ev_type <> '1'
              AND ev_enabled IN ('A', CASE current_setting('session_replication_role') WHEN 'replica' THEN 'R' ELSE 'O' END)
            """;

    private static final String HYPERTABLES =
            "SELECT hypertable_schema, hypertable_name FROM timescaledb_information.hypertables";

    private static final String CONSTRAINTS = """
            SELECT coalesce(pg_partition_root(conrelid), conrelid)::oid, c.oid, nspname, relname, condeferrable,
              CASE WHEN confdeltype IN ('c', 'n', 'd') THEN coalesce(pg_partition_root(conrelid), conrelid::regclass) END,
              confdeltype = 'c'
            FROM pg_constraint LEFT JOIN pg_class c ON c.oid = coalesce(pg_partition_root(confrelid), confrelid)
              LEFT JOIN pg_namespace n ON n.oid = relnamespace
            WHERE contype = 'f' OR condeferrable
            """;

    private static final String INDEXES = """
            SELECT indrelid, ARRAY(SELECT coalesce(attname::text, '') FROM unnest((indkey::int2[])[:indnkeyatts - 1])
              WITH ORDINALITY k(number, place) LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = number ORDER BY place)
            FROM pg_index JOIN pg_class c ON c.oid = indexrelid JOIN pg_am a ON a.oid = relam
            WHERE NOT indisunique AND indisvalid AND indpred IS NULL AND amname IN ('btree', 'hash') AND NOT relispartition
            """;

    /** A foreign key, or with no parent another deferrable constraint. */
    private record Constraint(
            long table,
            long parent,
            @Nullable TableName parentName,
            boolean deferrable,
            @Nullable String cascadesInto,
            boolean deletes) {}

    private final boolean enforced;
    private final Map<Long, List<Trigger>> triggers;
    private final Map<Long, List<String>> rules = new HashMap<>();
    private final Set<TableName> hypertables = new HashSet<>();
    private final Map<Long, List<Constraint>> constraints;
    private final Map<Long, List<Constraint>> references;
    private final Map<Long, List<List<String>>> indexes;

    Dependents(Connection connection) throws SQLException {
        enforced = areEnforced(connection);
        triggers = Sql.list(
                        connection,
                        TRIGGERS,
                        row -> new Trigger(
                                row.getLong(1),
                                row.getString(2),
                                row.getString(3),
                                row.getBoolean(4),
                                row.getBoolean(5),
                                row.getBoolean(6),
                                row.getString(7),
                                row.getString(8)))
                .stream()
                .collect(Collectors.groupingBy(Trigger::table));
        Sql.each(
                connection,
                RULES,
                row -> rules.computeIfAbsent(row.getLong(1), unused -> new ArrayList<>())
                        .add(row.getString(2)));
        if (Sql.holds(
                connection,
                "SELECT true FROM pg_views WHERE schemaname = 'timescaledb_information' AND viewname = 'hypertables'")) {
            Sql.each(
                    connection, HYPERTABLES, row -> hypertables.add(new TableName(row.getString(1), row.getString(2))));
        }
        List<Constraint> all = Sql.list(
                connection,
                CONSTRAINTS,
                row -> new Constraint(
                        row.getLong(1),
                        row.getLong(2),
                        row.getLong(2) == 0 ? null : new TableName(row.getString(3), row.getString(4)),
                        row.getBoolean(5),
                        row.getString(6),
                        row.getBoolean(7)));
        constraints = all.stream().collect(Collectors.groupingBy(Constraint::table));
        references = all.stream().collect(Collectors.groupingBy(Constraint::parent));
        indexes = Sql.list(
                        connection,
                        INDEXES,
                        row -> Map.entry(row.getLong(1), List.of((String[])
                                row.getArray(2).getArray())))
                .stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }

    /** Whether foreign keys act on what this session writes. */
    static boolean areEnforced(Connection connection) throws SQLException {
        return Sql.holds(connection, "SELECT current_setting('session_replication_role') <> 'replica'");
    }

    List<Trigger> triggers(Relation table) {
        return triggers.getOrDefault(table.oid(), List.of());
    }

    /** The names, quoted, of those that would rewrite a statement on it. A partition's own never do. */
    List<String> rules(Relation table) {
        return rules.getOrDefault(table.oid(), List.of());
    }

    /** Whether TimescaleDB moves its rows into tables that inherit from it. */
    boolean isHypertable(Relation table) {
        return hypertables.contains(table.name());
    }

    boolean isReferenced(Relation table) {
        return references.containsKey(table.oid());
    }

    /** The tables that a delete from this one would change, by number, each as SQL names it. */
    Map<Long, String> cascades(Relation table) {
        Map<Long, String> children = new HashMap<>();
        for (Constraint reference : references.getOrDefault(table.oid(), List.of())) {
            if (enforced && reference.cascadesInto() != null) {
                children.put(reference.table(), reference.cascadesInto());
            }
        }
        return children;
    }

    Set<TableName> enforcedParents(Relation table) {
        return enforcedOn(table)
                .map(Constraint::parentName)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
    }

    boolean isLinked(Relation table) {
        return enforced && (isReferenced(table) || !enforcedParents(table).isEmpty());
    }

    boolean isDeletedByCascade(Relation table) {
        return enforcedOn(table).anyMatch(Constraint::deletes);
    }

    boolean defers(Relation table) {
        return enforcedOn(table).anyMatch(Constraint::deferrable)
                || triggers(table).stream().anyMatch(Trigger::deferrable);
    }

    /** The columns of each index that is not unique. An expression has an empty name. */
    List<List<String>> indexes(Relation table) {
        return indexes.getOrDefault(table.oid(), List.of());
    }

    private Stream<Constraint> enforcedOn(Relation table) {
        return enforced ? constraints.getOrDefault(table.oid(), List.of()).stream() : Stream.empty();
    }
}
