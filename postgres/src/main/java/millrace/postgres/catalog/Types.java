package millrace.postgres.catalog;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import millrace.sql.Sql;

/** Some types, with every type that they are made of. */
public final class Types {
    private static final String QUERY = """
            SELECT t.oid, format_type(t.oid, -1), typname, typtype, typcategory, typarray,
              typsend::oid <> 0 AND typreceive::oid <> 0,
              array_remove(ARRAY[typbasetype, typelem, r.rngsubtype, m.rngtypid] || f.types, 0::oid)::int8[], typtypmod,
              CASE typtype WHEN 'd' THEN format_type(typbasetype, typtypmod) WHEN 'r' THEN format_type(r.rngsubtype, -1)
                ELSE coalesce(f.fields, '') END,
              ARRAY(SELECT concat_ws(':', e.oid, e.xmin, enumlabel) FROM pg_enum e WHERE enumtypid = t.oid ORDER BY enumsortorder),
              coalesce((SELECT 'OPERATOR(' || oprnamespace::regnamespace || '.=)' FROM pg_operator
                WHERE oprname = '=' AND oprleft = t.oid AND oprright = t.oid AND oprnamespace = typnamespace), '=')
            FROM pg_type t LEFT JOIN pg_range r ON r.rngtypid = t.oid LEFT JOIN pg_range m ON m.rngmultitypid = t.oid,
              LATERAL (SELECT array_agg(atttypid), string_agg(quote_ident(attname) || ' '
                  || format_type(atttypid, atttypmod), ', ' ORDER BY attnum)
                FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0 AND NOT attisdropped) f(types, fields)
            WHERE t.oid = ANY (?::int8[]::oid[])
            """;

    private final Map<Long, Type> byOid = new HashMap<>();

    private final boolean hasInfiniteIntervals;

    private Types(boolean hasInfiniteIntervals) {
        this.hasInfiniteIntervals = hasInfiniteIntervals;
    }

    public static Types read(Connection connection, Collection<Long> oids) throws SQLException {
        Types types = new Types(connection.getMetaData().getDatabaseMajorVersion() >= 17);
        Set<Long> wanted = new HashSet<>(oids);
        while (!wanted.isEmpty()) {
            List<Type> found = Sql.list(connection, QUERY, Types::type, Catalog.array(wanted));
            found.forEach(type -> types.byOid.put(type.oid(), type));
            wanted.clear();
            found.forEach(type -> wanted.addAll(type.parts()));
            wanted.removeAll(types.byOid.keySet());
        }
        return types;
    }

    /** Whether their server's version has those. */
    public boolean hasInfiniteIntervals() {
        return hasInfiniteIntervals;
    }

    public boolean has(long oid) {
        return byOid.containsKey(oid);
    }

    /** Whether values can travel in binary. The server sends text for a plain type with no such form, but fails on one inside another. */
    public boolean survivesBinary(long oid) {
        Type base = base(oid);
        return closure(base.oid()).stream()
                .noneMatch(part -> part.isObjectReference() || (!part.hasBinaryForm() && !part.equals(base)));
    }

    public Type get(long oid) {
        return requireNonNull(byOid.get(oid));
    }

    /** The type itself, or for a domain the type that holds its values. */
    public Type base(long oid) {
        Type type = get(oid);
        return type.kind() == 'd' ? base(type.parts().get(0)) : type;
    }

    /** The column's type with every domain looked through, modifier included. */
    public String baseDeclaration(Attribute column) {
        String declaration = column.declaration();
        for (Type type = get(column.type());
                type.kind() == 'd';
                type = get(type.parts().get(0))) {
            declaration = type.structure();
        }
        return declaration;
    }

    public int baseModifier(Attribute column) {
        int modifier = column.modifier();
        for (Type type = get(column.type());
                type.kind() == 'd';
                type = get(type.parts().get(0))) {
            modifier = type.modifier();
        }
        return modifier;
    }

    /** The type and all that it is made of, each after its own parts. */
    public Set<Type> closure(long oid) {
        Set<Type> all = new LinkedHashSet<>();
        get(oid).parts().forEach(part -> all.addAll(closure(part)));
        all.add(get(oid));
        return all;
    }

    private static Type type(ResultSet row) throws SQLException {
        return new Type(
                row.getLong(1),
                row.getString(2),
                row.getString(3),
                row.getString(4).charAt(0),
                row.getString(5).charAt(0),
                row.getLong(6),
                row.getBoolean(7),
                Arrays.stream((Long[]) row.getArray(8).getArray())
                        .filter(Objects::nonNull)
                        .toList(),
                row.getInt(9),
                row.getString(10),
                Arrays.stream((String[]) row.getArray(11).getArray())
                        .map(label -> label.split(":", 3))
                        .map(parts -> new Type.Label(parts[0], parts[1], parts[2]))
                        .toList(),
                row.getString(12));
    }
}
