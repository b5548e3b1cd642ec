package millrace.sql.match;

import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.target.Mapping;

/**
 * How a target names things.
 *
 * @param catalog what goes before a schema's name in SQL, dot and all. Mostly nothing.
 * @param hasSchemas if not, every table goes to the default one
 * @param spelling what a name of the source becomes, when it is created
 * @param tableFold makes equal the names of tables that the target cannot tell apart
 * @param columnFold the same for columns
 * @param objection why it cannot take a name, or nothing
 * @param rowNumber its own name for a row's number, in lower case, which no column may hide. Empty if it has none.
 */
public record Naming(
        String quote,
        String catalog,
        String defaultSchema,
        boolean hasSchemas,
        UnaryOperator<String> spelling,
        UnaryOperator<String> tableFold,
        UnaryOperator<String> columnFold,
        UnaryOperator<String> objection,
        String rowNumber) {
    /** Millrace's own schema, and with an underscore the start of its own tables' names. */
    public static final String OWN = "millrace";

    private static final Set<String> OWN_TABLES = Set.of(
            "format",
            "replications",
            "tables",
            "counts",
            "marks",
            "outcomes",
            "quarantine",
            "sync_marks",
            "conflicts",
            "stage",
            "leases");

    /** Whether it is one of Millrace's own tables, on an engine with schemas or without. A user's may have a like name. */
    public static boolean isOwn(TableName table) {
        String name = ignoringCase(table.name());
        return name.startsWith(OWN + "_")
                ? OWN_TABLES.contains(name.substring(OWN.length() + 1))
                : table.schema().equals(OWN) && OWN_TABLES.contains(name);
    }

    public static String ignoringCase(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    public String quote(String name) {
        return quote + name.replace(quote, quote + quote) + quote;
    }

    public String quote(TableName table) {
        return (hasSchemas ? catalog + quote(table.schema()) + "." : "") + quote(table.name());
    }

    public TableName fold(TableName table) {
        return new TableName(tableFold.apply(table.schema()), tableFold.apply(table.name()));
    }

    /** Where a table's copy goes. An {@code as} with no schema keeps the table's. */
    public TableName place(Mapping mapping) {
        Table table = mapping.table();
        String schema = table.inDefaultSchema() || !hasSchemas
                ? defaultSchema
                : spelling.apply(table.name().schema());
        String as = mapping.as();
        if (as == null) {
            return new TableName(schema, spelling.apply(table.name().name()));
        }
        String[] parts = hasSchemas ? as.split("\\.", 2) : new String[] {as};
        return new TableName(
                parts.length == 2 ? spelling.apply(parts[0]) : schema, spelling.apply(parts[parts.length - 1]));
    }

    public String column(Mapping mapping, int index) {
        return spelling.apply(mapping.nameOf(index));
    }
}
