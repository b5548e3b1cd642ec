package millrace.postgres.session;

import java.util.Set;

/** The error codes that Millrace acts on by name. */
public final class SqlStates {
    public static final String CONNECTION_CLOSED = "08003";
    public static final String DIVISION_BY_ZERO = "22012";
    public static final String INVALID_PARAMETER = "22023";
    public static final String UNIQUE_VIOLATION = "23505";
    public static final String INSUFFICIENT_PRIVILEGE = "42501";
    public static final String UNDEFINED_COLUMN = "42703";
    public static final String UNDEFINED_TABLE = "42P01";
    public static final String NAME_TAKEN = "42P07";

    public static final String IN_USE = "55006";

    static final Set<String> OF_ENCODING = Set.of("22021", "22P05");

    /** Or of its schema. */
    static final Set<String> OF_MISSING_TABLE = Set.of(UNDEFINED_TABLE, "3F000");

    private SqlStates() {}
}
