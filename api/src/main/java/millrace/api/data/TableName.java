package millrace.api.data;

/** A table's name, exactly as its database spells it. */
public record TableName(String schema, String name) implements Comparable<TableName> {
    @Override
    public int compareTo(TableName other) {
        int bySchema = schema.compareTo(other.schema);
        return bySchema != 0 ? bySchema : name.compareTo(other.name);
    }

    /** For people to read. SQL quotes the two parts instead. */
    @Override
    public String toString() {
        return schema + "." + name;
    }
}
