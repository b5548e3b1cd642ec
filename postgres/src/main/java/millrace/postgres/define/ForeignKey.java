package millrace.postgres.define;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import millrace.api.data.TableName;
import millrace.postgres.catalog.Catalog;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/**
 * A foreign key as the catalog has it, with its tables by number and its columns by name.
 *
 * @param plain whether its columns, actions and timing say all of it
 */
public record ForeignKey(
        String name,
        long child,
        long parent,
        List<String> columns,
        List<String> parentColumns,
        String actions,
        String timing,
        boolean plain,
        String definition,
        TableName parentName,
        @Nullable String comment) {
    private static final String QUERY = """
            SELECT conname, conrelid, confrelid,
              ARRAY(SELECT attname::text FROM unnest(conkey) WITH ORDINALITY k(number, place)
                JOIN pg_attribute ON attrelid = conrelid AND attnum = number ORDER BY place),
              ARRAY(SELECT attname::text FROM unnest(confkey) WITH ORDINALITY k(number, place)
                JOIN pg_attribute ON attrelid = confrelid AND attnum = number ORDER BY place),
              confdeltype, confupdtype,
              CASE WHEN condeferred THEN 'DEFERRABLE INITIALLY DEFERRED' WHEN condeferrable THEN 'DEFERRABLE' ELSE '' END
                || CASE WHEN convalidated THEN '' ELSE ' NOT VALID' END,
              confmatchtype = 's' AND to_jsonb(k) ->> 'confdelsetcols' IS NULL AND to_jsonb(k) ->> 'conperiod' IS DISTINCT FROM 'true'
                AND to_jsonb(k) ->> 'conenforced' IS DISTINCT FROM 'false',
              pg_get_constraintdef(k.oid), nspname, relname, obj_description(k.oid, 'pg_constraint')
            FROM pg_constraint k JOIN pg_class p ON p.oid = confrelid JOIN pg_namespace n ON n.oid = relnamespace
            WHERE contype = 'f' AND conparentid = 0 AND conrelid = ANY (?::int8[]::oid[]) ORDER BY conname
            """;
    private static final Map<String, String> ACTIONS =
            Map.of("a", "NO ACTION", "r", "RESTRICT", "c", "CASCADE", "n", "SET NULL", "d", "SET DEFAULT");

    /** Those of these tables, in order of name. */
    public static List<ForeignKey> read(Connection connection, Collection<Long> children) throws SQLException {
        return Sql.list(
                connection,
                QUERY,
                row -> new ForeignKey(
                        row.getString(1),
                        row.getLong(2),
                        row.getLong(3),
                        List.of((String[]) row.getArray(4).getArray()),
                        List.of((String[]) row.getArray(5).getArray()),
                        "ON DELETE " + ACTIONS.get(row.getString(6)) + " ON UPDATE " + ACTIONS.get(row.getString(7)),
                        row.getString(8),
                        row.getBoolean(9),
                        row.getString(10),
                        new TableName(row.getString(11), row.getString(12)),
                        row.getString(13)),
                Catalog.array(children));
    }
}
