package millrace.sql.plain;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.target.Step;
import millrace.api.target.Step.Batch;
import millrace.sql.BatchWriter;
import millrace.sql.Sql;
import millrace.sql.match.Copy;
import millrace.sql.match.Written;
import org.jspecify.annotations.Nullable;

/** Writes by a prepared statement for each row. Consecutive rows with the same statement go to the driver together. */
final class RowByRow {
    private static final int MAX_STATEMENTS = 256;

    private final Connection connection;
    private final Flavor flavor;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();

    /** One statement, and the parameters of each of its runs. */
    private record Runs(RowSql sql, List<@Nullable Object[]> parameters) {}

    RowByRow(Connection connection, Flavor flavor) {
        this.connection = connection;
        this.flavor = flavor;
    }

    /** Whether a unique index refuses each of the batch's keys that is taken. */
    static boolean isGuarded(Copy copy, Batch batch) {
        return copy.keyIsUnique() && !hasNullKey(copy, batch);
    }

    static boolean hasNullKey(Copy copy, Batch batch) {
        return copy.identityMayBeNull()
                && batch.changes().stream()
                        .flatMap(change -> Stream.of(change.before(), change.after()))
                        .filter(Objects::nonNull)
                        .anyMatch(row -> copy.destination().key().stream().anyMatch(row.marked(Row.NULL)::get));
    }

    /** The first may use an index. A second tells apart what only the target takes for equal. */
    static List<String> equalities(Flavor flavor, Copy copy, Written column, String held, String given) {
        String exactlyHeld = isLoose(copy, column) ? flavor.exactly(held) : null;
        return exactlyHeld == null
                ? List.of(held + " = " + given)
                : List.of(held + " = " + given, exactlyHeld + " = " + flavor.exactly(given));
    }

    static boolean isLoose(Copy copy, Written column) {
        return copy.isMultiset() ? !column.column().collation().isEmpty() : column.isLooser();
    }

    Sql.Action insert(Copy copy, List<RowChange> changes) throws SQLException {
        RowSql sql = RowSql.insert(copy);
        List<@Nullable Object[]> parameters = new ArrayList<>(changes.size());
        for (RowChange change : changes) {
            parameters.add(sql.parameters(change));
        }
        return () -> {
            if (Arrays.stream(flavor.insert(statement(sql.text()), parameters)).anyMatch(count -> count == 0)) {
                throw BatchWriter.droppedRow();
            }
        };
    }

    /** Counts the rows that have each change's key. */
    PlainWriter.Counting look(Copy copy, List<RowChange> changes) {
        return () -> {
            int[] found = new int[changes.size()];
            for (int place = 0; place < found.length; place++) {
                found[place] = count(copy, changes.get(place));
            }
            return found;
        };
    }

    PlainWriter.Counting change(Copy copy, Batch batch) throws SQLException {
        boolean looksForKeys = batch.action() == Step.Action.MOVE && !isGuarded(copy, batch);
        if (looksForKeys || !RowSql.findsExactly(flavor, copy)) {
            return () -> changeWithCare(copy, batch, looksForKeys);
        }
        List<Runs> all = new ArrayList<>();
        Runs last = null;
        for (RowChange change : batch.changes()) {
            if (last == null || !last.sql().suits(change)) {
                last = new Runs(RowSql.change(flavor, copy, batch.action(), change), new ArrayList<>());
                all.add(last);
            }
            last.parameters().add(last.sql().parameters(change));
        }
        return () -> {
            int[] found = new int[batch.changes().size()];
            int done = 0;
            for (Runs runs : all) {
                int[] counts = flavor.run(statement(runs.sql().text()), runs.parameters());
                System.arraycopy(counts, 0, found, done, counts.length);
                done += counts.length;
            }
            return found;
        };
    }

    /** Closes the statements, which an engine may not keep from one transaction to the next. */
    void release() {
        for (PreparedStatement statement : prepared.values()) {
            try {
                statement.close();
            } catch (SQLException e) {
                // A lost connection shows in what comes next.
            }
        }
        prepared.clear();
    }

    private int[] changeWithCare(Copy copy, Batch batch, boolean looksForKeys) throws SQLException {
        int[] key =
                copy.destination().key().stream().mapToInt(Integer::intValue).toArray();
        int[] found = new int[batch.changes().size()];
        for (int place = 0; place < found.length; place++) {
            RowChange change = batch.changes().get(place);
            // A move onto a key that is taken finds nothing.
            boolean blocked = looksForKeys
                    && !change.identity().sameIn(key, change.newRow())
                    && count(copy, change.inserting(change.newRow())) > 0;
            int equalRows = blocked ? 0 : count(copy, change);
            if (equalRows > 0) {
                found[place] = changeOne(copy, batch.action(), change, equalRows);
            }
        }
        return found;
    }

    private int changeOne(Copy copy, Step.Action action, RowChange change, int equalRows) throws SQLException {
        if (!copy.isMultiset()) {
            return run(RowSql.change(flavor, copy, action, change), change);
        }
        // SQL cannot touch just one of equal rows here, so all go, and all but one come back.
        if (run(RowSql.change(flavor, copy, Step.Action.DELETE, change), change) != equalRows
                || (equalRows > 1
                        && (!copy.others().isEmpty()
                                || copy.identity().size() < copy.columns().size()))) {
            throw new SQLException("the target cannot tell it from other rows, and the table has no key", "21000");
        }
        List<RowChange> back = new ArrayList<>(Collections.nCopies(equalRows - 1, change.inserting(change.identity())));
        if (action == Step.Action.UPDATE) {
            back.add(change.inserting(change.newRow().filledFrom(change.identity())));
        }
        insert(copy, back).run();
        return 1;
    }

    private int run(RowSql sql, RowChange change) throws SQLException {
        return flavor.run(statement(sql.text()), Collections.singletonList(sql.parameters(change)))[0];
    }

    /** Texts that the engine may compare loosely are read back, and compared here. */
    private int count(Copy copy, RowChange change) throws SQLException {
        RowSql sql = RowSql.select(flavor, copy, change);
        PreparedStatement query = statement(sql.text());
        flavor.bind(query, sql.parameters(change));
        List<Written> unsure = RowSql.unsure(flavor, copy);
        int found = 0;
        try (ResultSet rows = query.executeQuery()) {
            while (rows.next()) {
                boolean same = true;
                for (int place = 0; place < unsure.size(); place++) {
                    Written column = unsure.get(place);
                    String held = rows.getString(place + 2);
                    Object given = column.value(
                            change, change.identity(), change.identity().cell(column.index()));
                    // A column of fixed width gives its padding back, and takes no text that ends in a space.
                    same &= held == null
                            || held.equals(given)
                            || (column.column().holder().hold(held) == null
                                    && held.stripTrailing().equals(given));
                }
                found += same ? 1 : 0;
            }
        }
        return found;
    }

    private PreparedStatement statement(String sql) throws SQLException {
        PreparedStatement statement = prepared.get(sql);
        if (statement == null) {
            if (prepared.size() >= MAX_STATEMENTS) {
                release();
            }
            statement = connection.prepareStatement(sql);
            prepared.put(sql, statement);
        }
        return statement;
    }
}
