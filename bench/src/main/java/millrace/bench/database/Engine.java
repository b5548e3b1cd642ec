package millrace.bench.database;

import java.util.Locale;

/** The kinds of database that are timed. The first is the reference. */
public enum Engine {
    POSTGRESQL("PostgreSQL"),
    MARIADB("MariaDB"),
    SQLITE("SQLite"),
    DUCKDB("DuckDB"),
    /** Stands for any database that Millrace knows only through JDBC. */
    H2("H2");

    private final String title;

    Engine(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }

    /** Its name on the command line. */
    public String keyword() {
        return name().toLowerCase(Locale.ROOT);
    }
}
