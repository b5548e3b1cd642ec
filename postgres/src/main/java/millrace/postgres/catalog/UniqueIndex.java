package millrace.postgres.catalog;

import java.util.Set;

/**
 * An index that refuses some rows: a unique one, or an exclusion constraint's.
 *
 * @param columns the names of its plain key columns, in its order
 * @param plain whether it makes exactly those columns unique, in every row, after every change
 * @param rule a digest of all else that decides which rows it refuses
 * @param constraint the number of the one that it serves, or 0
 */
public record UniqueIndex(
        long relation,
        String name,
        Set<String> columns,
        boolean primary,
        boolean replicaIdentity,
        boolean plain,
        String rule,
        long oid,
        long constraint) {}
