package millrace.mysql.statement;

import millrace.api.data.TableName;

/** Recognizes a REPLACE, and a LOAD DATA that replaces rows. */
public final class Replacement {
    private Replacement() {}

    /** Whether the statement is one into this table. A name with no database is taken to be in the table's. */
    public static boolean isInto(TableName table, String sql) {
        Tokens tokens = new Tokens(sql, Quoting.of(0));
        tokens.skipSettings();
        if (tokens.accept("LOAD")) {
            tokens.takeUntil("INFILE");
            tokens.take();
        }
        if (!tokens.accept("REPLACE")) {
            return false;
        }
        tokens.skipAll("LOW_PRIORITY", "DELAYED", "INTO", "TABLE");
        return tokens.tableName(table.schema()).dotted().equalsIgnoreCase(table.dotted());
    }
}
