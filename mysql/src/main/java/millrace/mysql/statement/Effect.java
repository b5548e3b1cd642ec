package millrace.mysql.statement;

import java.util.List;
import millrace.api.data.TableName;

/**
 * What a logged statement did, beyond any rows that the log has for it.
 *
 * @param tables those that it did that to. An empty name stands for all of a database's.
 * @param clauses all that it did to the first table's columns, if it is {@code EDITED}
 * @param renames whether the tables are pairs of a former and a new name
 */
public record Effect(Kind kind, List<TableName> tables, List<Clause> clauses, boolean renames, Indexing indexing) {
    static final Effect NONE = new Effect(Kind.NONE, List.of());
    static final Effect UNKNOWN = new Effect(Kind.UNKNOWN, List.of());

    /** From the mildest to the worst. */
    public enum Kind {
        NONE,

        EMPTIED,
        /** Their columns have changed in ways that are known. */
        EDITED,
        /** Their columns or their rows may have changed. */
        ALTERED,
        /** The same, or their names may be gone. */
        REMOVED,
        /** It may have changed any rows at all. */
        UNKNOWN
    }

    Effect(Kind kind, List<TableName> tables) {
        this(kind, tables, List.of(), false, Indexing.NONE);
    }

    /** Whether its tables' definitions or rows may have changed with no rows in the log. */
    public boolean alters() {
        return kind == Kind.EDITED || kind == Kind.ALTERED || kind == Kind.REMOVED;
    }

    /** Whether cascades on one side of it may have gone by names or foreign keys that the catalog does not show. */
    public boolean mayHideCascades() {
        return renames || indexing.foreign();
    }

    /** Of a statement that may not have done to its tables what it says. */
    public Effect inDoubt() {
        return kind == Kind.EMPTIED || kind == Kind.EDITED
                ? new Effect(Kind.ALTERED, tables, List.of(), renames, indexing)
                : this;
    }

    /** The database is the session's own. */
    public static Effect of(String sql, String database, Quoting quoting) {
        return new Classifier(new Tokens(sql, quoting), database).statement();
    }
}
