package millrace.api.data;

/** A table's name, exactly as its database spells it. */
public record TableName(String schema, String name) implements Comparable<TableName> {
    @Override
    public int compareTo(TableName other) {
        int bySchema = schema.compareTo(other.schema);
        return bySchema != 0 ? bySchema : name.compareTo(other.name);
    }

    /** As it is stored and matched, with a dot even where the database has no schemas. */
    public String dotted() {
        return schema + "." + name;
    }

    /** For people to read. SQL quotes the two parts instead. */
    @Override
    public String toString() {
        return schema.isEmpty() ? name : dotted();
    }
}
