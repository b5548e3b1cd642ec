package millrace.jdbc;

import java.sql.Types;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import millrace.api.data.ValueType;

/** What SQLite makes of a column's declaration. Its driver only guesses a type from a few names. The first that fits counts. */
public enum Affinity {
    INTEGER(".*INT.*", Types.BIGINT),
    TEXT(".*(CHAR|CLOB|TEXT).*", Types.CLOB),
    BLOB(".*BLOB.*", Types.BLOB),
    /** No declaration. It stores as {@link #BLOB} does, and is read as text. */
    NONE("", Types.CLOB),
    REAL(".*(REAL|FLOA|DOUB).*", Types.DOUBLE),
    /** Dates and booleans among others, which may be held as numbers or as texts. */
    NUMERIC(".*", Types.CLOB);

    final int code;

    private final Pattern declarations;

    Affinity(String declarations, int code) {
        this.declarations = Pattern.compile(declarations, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
        this.code = code;
    }

    public static Affinity of(String declaration) {
        return Stream.of(values())
                .filter(affinity -> affinity.declarations.matcher(declaration).matches())
                .findFirst()
                .orElseThrow();
    }

    /** What a column that someone else fills is taken to hold. */
    public ValueType valueType() {
        return new JdbcType(code, name(), 0, 0).portable();
    }
}
