package millrace.mysql.statement;

/** The parts of a session's {@code sql_mode} that decide where a quoted text ends. */
public record Quoting(boolean ansiQuotes, boolean brackets, boolean backslashEscapes) {
    private static final long ANSI_QUOTES = 1 << 2;
    private static final long MSSQL = 1 << 10;
    private static final long NO_BACKSLASH_ESCAPES = 1 << 20;

    public static Quoting of(long sqlMode) {
        return new Quoting((sqlMode & ANSI_QUOTES) != 0, (sqlMode & MSSQL) != 0, (sqlMode & NO_BACKSLASH_ESCAPES) == 0);
    }
}
