package millrace.api.data;

import java.util.List;

/**
 * Tables, or parts of them, emptied by one statement.
 *
 * @param intent for a history, its number among its transaction's changes. It takes that one and the next.
 */
public record Truncation(List<Emptied> tables, Transaction transaction, long intent) implements Event {
    public Truncation(List<Emptied> tables, Transaction transaction) {
        this(tables, transaction, 0);
    }

    /**
     * One table.
     *
     * @param parts for each emptied part, a condition in the source's SQL for the rows that it holds. None means all rows.
     */
    public record Emptied(Table table, List<String> parts) {
        /** Stands for a part whose rows no condition can pick out in another database. */
        public static final String UNTOLD = "";

        /** All rows of each. */
        public static List<Emptied> whole(List<Table> tables) {
            return tables.stream().map(table -> new Emptied(table, List.of())).toList();
        }
    }
}
