package millrace.postgres.catalog;

import millrace.api.data.TableName;
import millrace.postgres.session.Quote;

/**
 * A table, a partition, or anything else that has a table's kind of name.
 *
 * @param kind {@code pg_class.relkind}
 * @param parent the table that it is a partition of, or 0
 * @param replicaIdentity {@code pg_class.relreplident}
 * @param membership the number of its row in the replication's publication, or 0
 * @param attachment the transaction that made it a partition, or 0
 */
public record Relation(
        long oid,
        TableName name,
        char kind,
        long parent,
        boolean logged,
        char replicaIdentity,
        long file,
        boolean owned,
        boolean readable,
        boolean writable,
        boolean hidesRows,
        boolean ofExtension,
        long membership,
        long attachment) {

    public boolean isTable() {
        return kind == 'r' || isPartitioned();
    }

    public boolean isPartitioned() {
        return kind == 'p';
    }

    /** How SQL names its own rows: those of its partitions, but not those of tables that inherit from it. */
    public String rows() {
        return (isPartitioned() ? "" : "ONLY ") + Quote.name(name);
    }
}
