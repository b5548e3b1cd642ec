package millrace.postgres.catalog;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import millrace.api.data.TableName;
import millrace.sql.Sql;

/** A database's relations, and the columns, unique indexes and types of some of them. Reading it locks no table. */
public final class Catalog {
    private static final String RELATIONS = """
            SELECT c.oid, nspname, relname, relkind,
              CASE WHEN relispartition THEN (SELECT inhparent FROM pg_inherits WHERE inhrelid = c.oid) END,
              relpersistence = 'p', relreplident, relfilenode, pg_has_role(relowner, 'USAGE'),
              has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT'),
              has_table_privilege(c.oid, 'INSERT') AND has_table_privilege(c.oid, 'UPDATE')
                AND has_table_privilege(c.oid, 'DELETE'),
              relrowsecurity AND row_security_active(c.oid),
              EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e'),
              (SELECT r.oid FROM pg_publication_rel r JOIN pg_publication p ON p.oid = prpubid
                WHERE prrelid = c.oid AND pubname = ?),
              CASE WHEN relispartition THEN (SELECT xmin::text::int8 FROM pg_inherits WHERE inhrelid = c.oid) END
            FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind IN ('r', 'p', 'f', 'v', 'm') AND nspname NOT LIKE 'pg\\_%'
              AND nspname <> 'information_schema'
            """;

    private static final String ATTRIBUTES = """
            SELECT attrelid, attnum, attname, atttypid, atttypmod, format_type(atttypid, atttypmod),
              attnotnull AND (attrelid, attnum) NOT IN (
                SELECT conrelid, conkey[1] FROM pg_constraint WHERE contype = 'n' AND NOT convalidated AND conrelid <> 0),
              attgenerated::text || ' ', attidentity = 'a', NOT attnotnull OR atthasdef OR attidentity <> '',
              attcollation <> 0 AND (SELECT NOT collisdeterministic FROM pg_collation WHERE oid = attcollation),
              xmin, attisdropped, attlen,
              CASE attgenerated WHEN '' THEN ''
                ELSE (SELECT md5(adbin::text) FROM pg_attrdef WHERE adrelid = attrelid AND adnum = attnum) END,
              CASE WHEN atthasmissing AND NOT attisdropped THEN array_to_string(attmissingval, '') END
            FROM pg_attribute WHERE attrelid = ANY (?::int8[]::oid[]) AND attnum > 0
            ORDER BY attrelid, attnum
            """;

    /** With its filter as a condition, old statistics can have each index read the dependencies of all constraints. */
    private static final String UNIQUE_INDEXES = """
            SELECT indrelid, relname,
              ARRAY(SELECT attname::text FROM pg_attribute
                WHERE attrelid = indrelid AND attnum = ANY ((indkey::int2[])[:indnkeyatts - 1])
                ORDER BY array_position(indkey::int2[], attnum)),
              indisprimary, indisreplident, indisunique AND indimmediate AND indexprs IS NULL AND indpred IS NULL,
              md5(regexp_replace(concat_ws(' ', indisunique, indimmediate, indexprs, indpred), ':location -?\\d+', '', 'g')),
              indexrelid, (SELECT min(refobjid::int8) FILTER (WHERE refclassid = 'pg_constraint'::regclass)
                FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = indexrelid)
            FROM pg_index JOIN pg_class c ON c.oid = indexrelid
            WHERE indrelid = ANY (?::int8[]::oid[]) AND (indisunique OR indisexclusion) AND indisvalid
            ORDER BY indisprimary DESC, indexrelid
            """;

    private final List<Relation> chosen;
    private final Map<Long, List<Relation>> partitions;
    private final Map<Long, List<Attribute>> attributes;
    private final Map<Long, List<UniqueIndex>> indexes;
    private final Map<Long, List<Attribute>> slots;
    private final Types types;
    private final Locales locales;

    /** Reads the details of the relations that {@code choice} accepts, and of their partitions. */
    public Catalog(Connection connection, String publication, Predicate<Relation> choice) throws SQLException {
        List<Relation> all = Sql.list(connection, RELATIONS, Catalog::relation, publication);
        all.sort(Comparator.comparing(Relation::name));
        chosen = all.stream().filter(choice).toList();
        partitions = all.stream().collect(Collectors.groupingBy(Relation::parent));
        long[] oids = chosen.stream()
                .flatMap(table -> tree(table).stream())
                .mapToLong(Relation::oid)
                .toArray();
        List<Attribute> everHad = Sql.list(connection, ATTRIBUTES, Catalog::attribute, oids);
        slots = everHad.stream().collect(Collectors.groupingBy(Attribute::relation));
        List<Attribute> columns =
                everHad.stream().filter(column -> !column.dropped()).toList();
        attributes = columns.stream().collect(Collectors.groupingBy(Attribute::relation));
        indexes = Sql.list(connection, UNIQUE_INDEXES, Catalog::index, oids).stream()
                .collect(Collectors.groupingBy(UniqueIndex::relation));
        types = Types.read(connection, columns.stream().map(Attribute::type).toList());
        locales = new Locales(connection, columns);
    }

    public Locales locales() {
        return locales;
    }

    /** In order of name. */
    public List<Relation> chosen() {
        return chosen;
    }

    /** The relation and its partitions at every depth, each after its parent. */
    public List<Relation> tree(Relation root) {
        List<Relation> tree = new ArrayList<>(List.of(root));
        partitions.getOrDefault(root.oid(), List.of()).forEach(partition -> tree.addAll(tree(partition)));
        return tree;
    }

    /** The relations that store the table's rows: its partitions, or itself. */
    public List<Relation> leaves(Relation root) {
        return tree(root).stream().filter(relation -> !relation.isPartitioned()).toList();
    }

    public List<Attribute> attributes(Relation relation) {
        return attributes.getOrDefault(relation.oid(), List.of());
    }

    /** Its columns and those that were dropped, in order of number. */
    public List<Attribute> slots(Relation relation) {
        return slots.getOrDefault(relation.oid(), List.of());
    }

    /** The primary key comes first. */
    public List<UniqueIndex> indexes(Relation relation) {
        return indexes.getOrDefault(relation.oid(), List.of());
    }

    public Types types() {
        return types;
    }

    /** As a parameter that SQL casts by {@code ?::int8[]::oid[]}. */
    public static long[] array(Collection<Long> oids) {
        return oids.stream().mapToLong(Long::longValue).toArray();
    }

    private static Relation relation(ResultSet row) throws SQLException {
        return new Relation(
                row.getLong(1),
                new TableName(row.getString(2), row.getString(3)),
                row.getString(4).charAt(0),
                row.getLong(5),
                row.getBoolean(6),
                row.getString(7).charAt(0),
                row.getLong(8),
                row.getBoolean(9),
                row.getBoolean(10),
                row.getBoolean(11),
                row.getBoolean(12),
                row.getBoolean(13),
                row.getLong(14),
                row.getLong(15));
    }

    private static Attribute attribute(ResultSet row) throws SQLException {
        return new Attribute(
                row.getLong(1),
                row.getInt(2),
                row.getString(3),
                row.getLong(4),
                row.getInt(5),
                row.getString(6),
                row.getBoolean(7),
                row.getString(8).charAt(0),
                row.getBoolean(9),
                row.getBoolean(10),
                row.getBoolean(11),
                row.getString(12),
                row.getBoolean(13),
                row.getInt(14),
                requireNonNullElse(row.getString(15), ""),
                row.getString(16));
    }

    private static UniqueIndex index(ResultSet row) throws SQLException {
        return new UniqueIndex(
                row.getLong(1),
                row.getString(2),
                new LinkedHashSet<>(List.of((String[]) row.getArray(3).getArray())),
                row.getBoolean(4),
                row.getBoolean(5),
                row.getBoolean(6),
                row.getString(7),
                row.getLong(8),
                row.getLong(9));
    }
}
