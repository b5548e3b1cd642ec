package millrace.kafka.source;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import millrace.api.data.TableName;

/** Whose markers of unsent values have been read. Millrace writes one only for a row that its source no longer has. */
final class Markers {
    private final Map<TableName, Boolean> allOwn = new ConcurrentHashMap<>();

    void note(TableName table, boolean own) {
        allOwn.merge(table, own, Boolean::logicalAnd);
    }

    /** Whether each of the table's rows that has lacked a value is deleted by a later record. */
    boolean areOfGoneRows(TableName table) {
        return allOwn.getOrDefault(table, false);
    }
}
