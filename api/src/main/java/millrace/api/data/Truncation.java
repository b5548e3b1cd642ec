package millrace.api.data;

import java.util.List;

/** Tables, or parts of them, emptied by one statement. */
public record Truncation(List<Emptied> tables, Transaction transaction) implements Event {
    /** One table: all of it if {@code partitions} is empty, else only these. */
    public record Emptied(Table table, List<Partition> partitions) {}

    /**
     * A part of a table.
     *
     * @param condition which rows it holds, in the source's SQL
     */
    public record Partition(TableName name, String condition) {}
}
