package millrace.jdbc;

import java.sql.Types;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import millrace.api.data.ColumnType;
import millrace.api.data.Portable;
import millrace.api.data.ValueType;
import millrace.api.data.ValueType.Kind;
import millrace.sql.values.Holder;
import org.jspecify.annotations.Nullable;

/**
 * A type as a driver describes it. At a source, its cells are those of {@link Portable}.
 *
 * @param code one of {@link Types}
 * @param lax whether a column may hold more than its declaration says, as in SQLite
 */
record JdbcType(int code, String name, long size, int scale, boolean lax, ValueType portable) implements ColumnType {
    private static final int FLOAT_BITS = 24;
    private static final int MOST_DIGITS = 1000;
    private static final int NANO_DIGITS = 9;
    private static final Portable CELLS = new Portable(ValueType.TEXT);
    private static final Set<Integer> TEXTS = Set.of(
            Types.CHAR,
            Types.VARCHAR,
            Types.LONGVARCHAR,
            Types.NCHAR,
            Types.NVARCHAR,
            Types.LONGNVARCHAR,
            Types.CLOB,
            Types.NCLOB);

    JdbcType(int code, String name, long size, int scale) {
        this(code, name, size, scale, false);
    }

    JdbcType(int code, String name, long size, int scale, boolean lax) {
        this(code, name, size, scale, lax, valueType(code, name, size, scale));
    }

    static JdbcType ofSqlite(String name) {
        Affinity affinity = Affinity.of(name);
        boolean decimal = affinity == Affinity.NUMERIC && name.matches("(?i)(DEC|NUM).*");
        return new JdbcType(decimal ? Types.DECIMAL : affinity.code, name, 0, 0, true);
    }

    @Override
    public ValueType intended() {
        return switch (lax ? name.toUpperCase(Locale.ROOT).replaceFirst(" *\\(.*", "") : "") {
            case "INT", "INTEGER", "TINYINT", "SMALLINT", "MEDIUMINT", "INT2", "INT4" ->
                ValueType.integer(Integer.SIZE);
            case "BOOLEAN", "BOOL" -> ValueType.of(Kind.BOOLEAN);
            case "DATE" -> ValueType.of(Kind.DATE);
            case "TIME" -> ValueType.of(Kind.TIME);
            case "DATETIME", "TIMESTAMP" -> ValueType.of(Kind.TIMESTAMP);
            default -> portable;
        };
    }

    @Override
    public String declaration() {
        boolean sized = code == Types.CHAR || code == Types.VARCHAR || code == Types.BINARY || code == Types.VARBINARY;
        return name
                + (portable.kind() == Kind.DECIMAL && portable.size() > 0
                        ? "(" + size + "," + scale + ")"
                        : sized ? "(" + size + ")" : "");
    }

    /** A type that JDBC does not name is taken as the text that its driver gives. */
    private static ValueType valueType(int code, String name, long size, int scale) {
        String upper = name.toUpperCase(Locale.ROOT);
        int sign = upper.contains("UNSIGNED") ? 1 : 0;
        int fraction = Math.max(0, Math.min(scale, NANO_DIGITS));
        if (upper.equals("UUID")) {
            return ValueType.of(Kind.UUID);
        }
        // One driver would give it as a double.
        if (upper.equals("MONEY") && code == Types.DOUBLE) {
            return ValueType.TEXT;
        }
        return switch (code) {
            case Types.BOOLEAN -> ValueType.of(Kind.BOOLEAN);
            case Types.BIT -> size <= 1 ? ValueType.of(Kind.BOOLEAN) : ValueType.TEXT;
            case Types.TINYINT -> ValueType.integer(9);
            case Types.SMALLINT -> ValueType.integer(16 + sign);
            case Types.INTEGER -> ValueType.integer(32 + sign);
            case Types.BIGINT -> sign == 0 ? ValueType.integer(64) : ValueType.decimal(20, 0);
            case Types.NUMERIC, Types.DECIMAL ->
                upper.equals("DECFLOAT") || size > MOST_DIGITS || scale < 0 || scale > size
                        ? ValueType.of(Kind.DECIMAL)
                        : ValueType.decimal(size, scale);
            case Types.REAL -> ValueType.of(Kind.FLOAT);
            case Types.FLOAT -> ValueType.of(upper.equals("REAL") && size <= FLOAT_BITS ? Kind.FLOAT : Kind.DOUBLE);
            case Types.DOUBLE -> ValueType.of(Kind.DOUBLE);
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> ValueType.binary(Math.max(0, size));
            case Types.DATE -> ValueType.of(Kind.DATE);
            case Types.TIME -> ValueType.time(Kind.TIME, fraction);
            case Types.TIMESTAMP ->
                ValueType.time(upper.equals("TIMESTAMPTZ") ? Kind.INSTANT : Kind.TIMESTAMP, fraction);
            case Types.TIMESTAMP_WITH_TIMEZONE -> ValueType.time(Kind.INSTANT, fraction);
            default -> ValueType.text(TEXTS.contains(code) ? Math.max(0, size) : 0);
        };
    }

    /** No metadata says how a database compares texts. */
    @Override
    public String collation() {
        return portable.kind() == Kind.TEXT ? "unknown" : "";
    }

    @Override
    public boolean hasOneSpelling() {
        return portable.kind() == Kind.INTEGER;
    }

    /** If not, there is no telling what a column of it makes of a text. */
    boolean isKnown() {
        return portable.kind() != Kind.TEXT || TEXTS.contains(code);
    }

    boolean isPadded() {
        return code == Types.CHAR || code == Types.NCHAR;
    }

    @Override
    public byte @Nullable [] spell(Object value) {
        Object held =
                Holder.ofCell(portable).hold(lax && value instanceof Boolean truth ? (Object) (truth ? 1 : 0) : value);
        return held == null || (held instanceof Duration time && time.toDays() != 0) ? null : CELLS.spell(held);
    }

    @Override
    public Object read(byte[] bytes, int offset, int length) {
        return CELLS.read(bytes, offset, length);
    }
}
