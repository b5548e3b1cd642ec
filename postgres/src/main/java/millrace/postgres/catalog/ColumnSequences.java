package millrace.postgres.catalog;

/** Finds the sequences that number a column: its identity's, and those that its default names. */
public final class ColumnSequences {
    /**
     * A FROM list with the columns of {@code pg_attribute} and {@code pg_sequence}. Each lookup can use only the index that fits it, since
     * under old statistics the planner would read a whole catalog for each column.
     */
    public static final String JOINED = """
            pg_attribute, unnest(
              (SELECT array_agg(objid) FILTER (WHERE classid = 'pg_class'::regclass AND deptype = 'i') FROM pg_depend
               WHERE refclassid = 'pg_class'::regclass AND refobjid = attrelid AND refobjsubid = attnum)
              || (SELECT array_agg(refobjid) FILTER (WHERE refclassid = 'pg_class'::regclass) FROM pg_depend
                  WHERE classid = 'pg_attrdef'::regclass AND objid = (SELECT oid FROM pg_attrdef WHERE adrelid = attrelid AND adnum = attnum))
            ) used (id), LATERAL (SELECT * FROM pg_sequence WHERE seqrelid = id OFFSET 0) found
            """;

    private ColumnSequences() {}
}
