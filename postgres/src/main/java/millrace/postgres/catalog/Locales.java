package millrace.postgres.catalog;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.sql.Sql;

/**
 * What a generated column takes from its database's locale: how letters change case, and how texts sort. Each of those rules is known by
 * a digest of what it does to some letters, since locales of different names often agree, and those of one name sometimes do not.
 */
public final class Locales {
    /** Latin, Greek and Cyrillic, as far as the encoding numbers them, in ranges that no Unicode version has changed. */
    private static final String SAMPLE = """
            generate_series(32, CASE WHEN getdatabaseencoding() = 'UTF8' THEN 1103
              WHEN pg_encoding_max_length(pg_char_to_encoding(getdatabaseencoding())) = 1 THEN 255 ELSE 127 END) n, chr(n) c
            WHERE (n < 384 OR n BETWEEN 913 AND 969 OR n >= 1040)
            """;

    /** Text search folds case by a setting of its own. */
    private static final String CASE = """
            (SELECT 'case:' || md5(string_agg(concat_ws(' ', n, ascii(lower(c)), ascii(upper(c)),
                CASE n WHEN 201 THEN strpos(to_tsvector('simple', c)::text, c) END), ',' ORDER BY n))
              FROM %s AND (lower(c) <> c OR upper(c) <> c))
            """.formatted(SAMPLE);

    private static final String ORDER = """
            (SELECT 'order:' || coalesce(md5(nullif(array_agg(n ORDER BY c), array_agg(n ORDER BY n))::text), '') FROM %s)
            """.formatted(SAMPLE);

    /** 100 is the database's collation. Functions from 16384 on are a user's, and may do anything. */
    private static final String RELIANCE = """
            SELECT adrelid, adnum,
              bool_or(p.oid >= 16384 OR proname ~ '^(lower|upper|initcap|casefold)$|^(text|bpchar)(ic|regex)|^regexp_|to_ts|^ts_'
                OR proname = 'substring' AND proargtypes[1] = 'text'::regtype),
              bool_or(p.oid >= 16384 OR p.oid IS NULL OR proname ~ '^(text_|bpchar_?)(lt|le|gt|ge|larger|smaller)$')
            FROM pg_attrdef JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum
              CROSS JOIN regexp_matches(adbin::text, '(?:funcid (\\d+)|MINMAXEXPR) [^{]*:inputcollid 100 ', 'g') used
              LEFT JOIN pg_proc p ON p.oid = used[1]::oid
            WHERE adrelid = ANY (?::int8[]::oid[]) AND attgenerated <> '' GROUP BY adrelid, adnum
            """;

    private record Place(long relation, int number) {}

    private record Reliance(Place place, boolean onCase, boolean onOrder) {}

    private final Map<Place, List<String>> reliedOn = new HashMap<>();

    Locales(Connection connection, List<Attribute> columns) throws SQLException {
        long[] relations = columns.stream()
                .filter(Attribute::isGenerated)
                .mapToLong(Attribute::relation)
                .toArray();
        if (relations.length == 0) {
            return;
        }
        List<Reliance> reliances = Sql.list(
                connection,
                RELIANCE,
                row -> new Reliance(new Place(row.getLong(1), row.getInt(2)), row.getBoolean(3), row.getBoolean(4)),
                relations);
        List<String> all = reliances.isEmpty() ? List.of() : rulesOf(connection);
        reliances.forEach(reliance ->
                reliedOn.put(reliance.place(), all.subList(reliance.onCase() ? 0 : 1, reliance.onOrder() ? 2 : 1)));
    }

    /** This database's rule for case, and then that for order. */
    public static List<String> rulesOf(Connection connection) throws SQLException {
        return Sql.one(connection, "SELECT " + CASE + ", " + ORDER, row -> List.of(row.getString(1), row.getString(2)));
    }

    /** The rules on which a column's expression relies. */
    public List<String> reliedOnBy(Attribute column) {
        return reliedOn.getOrDefault(new Place(column.relation(), column.number()), List.of());
    }
}
