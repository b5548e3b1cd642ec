package millrace.postgres.session;

import millrace.api.data.TableName;

/** Keeps users' names text in SQL. */
public final class Quote {
    private Quote() {}

    public static String name(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    public static String name(TableName table) {
        return name(table.schema()) + "." + name(table.name());
    }

    /** Relies on standard_conforming_strings, which every session pins. */
    public static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
