package millrace.api.testing;

import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.api.Change;
import millrace.api.Operation;
import org.jspecify.annotations.Nullable;

/** A change that a test makes up, and looks at after a script has had it. Values are not checked against any type. */
public final class TestChange implements Change {
    private final String table;
    private final Set<String> columns = new LinkedHashSet<>();
    private final Map<String, @Nullable Object> before;
    private final Map<String, @Nullable Object> after;
    private Operation operation;
    private Instant commitTime = Instant.EPOCH;
    private long transactionId;
    private boolean loaded;
    private boolean aborted;

    private TestChange(
            String table,
            Operation operation,
            Map<String, ? extends @Nullable Object> before,
            Map<String, ? extends @Nullable Object> after) {
        this.table = table;
        this.operation = operation;
        this.before = new LinkedHashMap<>(before);
        this.after = new LinkedHashMap<>(after);
        columns.addAll(after.keySet());
        columns.addAll(before.keySet());
    }

    public static TestChange insert(String table, Map<String, ? extends @Nullable Object> row) {
        return new TestChange(table, Operation.INSERT, Map.of(), row);
    }

    /** An insert that {@linkplain #isLoaded is loaded}. */
    public static TestChange loaded(String table, Map<String, ? extends @Nullable Object> row) {
        TestChange change = insert(table, row);
        change.loaded = true;
        return change;
    }

    /** The old row needs only the columns that the log would have. */
    public static TestChange update(
            String table,
            Map<String, ? extends @Nullable Object> before,
            Map<String, ? extends @Nullable Object> after) {
        return new TestChange(table, Operation.UPDATE, before, after);
    }

    public static TestChange delete(String table, Map<String, ? extends @Nullable Object> row) {
        return new TestChange(table, Operation.DELETE, row, Map.of());
    }

    /** Gives the table more columns, which have no values. */
    public TestChange withColumns(String... more) {
        columns.addAll(List.of(more));
        return this;
    }

    public TestChange committed(long id, Instant time) {
        transactionId = id;
        commitTime = time;
        return this;
    }

    public boolean isAborted() {
        return aborted;
    }

    /** The new row. */
    public Map<String, @Nullable Object> row() {
        return Collections.unmodifiableMap(after);
    }

    TestChange copy() {
        TestChange copy = new TestChange(table, operation, before, after).committed(transactionId, commitTime);
        copy.columns.addAll(columns);
        copy.loaded = loaded;
        return copy;
    }

    @Override
    public String table() {
        return table;
    }

    @Override
    public List<String> columns() {
        return List.copyOf(columns);
    }

    @Override
    public Operation operation() {
        return operation;
    }

    @Override
    public boolean isLoaded() {
        return loaded;
    }

    @Override
    public @Nullable Object before(String column) {
        return before.get(known(column));
    }

    @Override
    public boolean hasBefore(String column) {
        return before.containsKey(known(column));
    }

    @Override
    public @Nullable Object after(String column) {
        return after.get(known(column));
    }

    @Override
    public void setAfter(String column, @Nullable Object value) {
        set(after, Operation.DELETE, known(column), value);
    }

    @Override
    public void setBefore(String column, @Nullable Object value) {
        set(before, Operation.INSERT, known(column), value);
    }

    private void set(Map<String, @Nullable Object> row, Operation lackingIt, String column, @Nullable Object value) {
        if (operation != lackingIt) {
            row.put(column, value);
        }
    }

    @Override
    public void keepRow() {
        operation = operation == Operation.DELETE ? Operation.UPDATE : operation;
    }

    @Override
    public void abort() {
        aborted = true;
    }

    @Override
    public Instant commitTime() {
        return commitTime;
    }

    @Override
    public long transactionId() {
        return transactionId;
    }

    private String known(String column) {
        if (!columns.contains(column)) {
            throw new IllegalArgumentException(table + " has no column " + column + "; it has " + columns);
        }
        return column;
    }
}
