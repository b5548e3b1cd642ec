package millrace.postgres.target;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import millrace.postgres.values.ArrayParameter;

/** Statements that go to the server together, in one round trip, with the row count that each should report. */
final class Pipeline {
    static final int ANY_COUNT = -1;

    /** The driver waits for the server after about 250 statements anyway. */
    private static final int MAX_STATEMENTS = 128;

    private static final int MAX_PARAMETERS = 30_000;
    private static final long MAX_BYTES = 1 << 20;

    private final Connection connection;
    private final List<String> statements = new ArrayList<>();
    private final List<Integer> counts = new ArrayList<>();
    private final List<Object> parameters = new ArrayList<>();
    private long bytes;
    private boolean asExpected = true;

    Pipeline(Connection connection) {
        this.connection = connection;
    }

    void add(String statement, List<Object> values, int count) throws SQLException {
        statements.add(statement);
        counts.add(count);
        parameters.addAll(values);
        for (Object value : values) {
            bytes += value instanceof ArrayParameter array ? array.lengthInBytes() : 0;
        }
        if (statements.size() >= MAX_STATEMENTS || parameters.size() >= MAX_PARAMETERS || bytes >= MAX_BYTES) {
            send();
        }
    }

    /** Notes the outcome of work that was done outside the pipeline. */
    void expect(boolean outcome) {
        asExpected &= outcome;
    }

    void send() throws SQLException {
        if (statements.isEmpty()) {
            return;
        }
        try (PreparedStatement all = connection.prepareStatement(String.join(";", statements))) {
            for (int index = 0; index < parameters.size(); index++) {
                all.setObject(index + 1, parameters.get(index));
            }
            all.execute();
            for (int count : counts) {
                asExpected &= count == ANY_COUNT || count == all.getUpdateCount();
                all.getMoreResults();
            }
        } finally {
            clear();
        }
    }

    /** Sends the rest, and returns whether every count since the last call was as expected. */
    boolean finish() throws SQLException {
        send();
        boolean outcome = asExpected;
        asExpected = true;
        return outcome;
    }

    void reset() {
        clear();
        asExpected = true;
    }

    private void clear() {
        statements.clear();
        counts.clear();
        parameters.clear();
        bytes = 0;
    }
}
