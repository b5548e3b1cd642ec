package millrace.bench.database;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;

/**
 * Takes fingerprints that compare across engines: each table's count of rows, and the sums of its exact numbers and of
 * the lengths of its texts. The source's types say which column is which, and Java adds them up, because SQLite holds a
 * decimal as text and would round its sum.
 */
public final class Totals {
    private static final int FETCH_SIZE = 10_000;

    private final Map<String, List<Term>> tables;

    private Totals(Map<String, List<Term>> tables) {
        this.tables = tables;
    }

    /** Names go unquoted, so that each engine finds them in its own case. */
    public static Totals over(Connectable source, List<String> tableNames) throws SQLException {
        Map<String, List<Term>> tables = new TreeMap<>();
        try (Connection connection = source.connect();
                Statement statement = connection.createStatement()) {
            for (String table : tableNames) {
                try (ResultSet noRows = statement.executeQuery("SELECT * FROM " + table + " WHERE 1 = 0")) {
                    tables.put(table, terms(noRows.getMetaData()));
                }
            }
        }
        return new Totals(tables);
    }

    public Fingerprint of(Connectable database) throws SQLException {
        Map<String, String> totals = new TreeMap<>();
        try (Connection connection = database.connect()) {
            // PostgreSQL's driver streams rows only inside a transaction.
            connection.setAutoCommit(false);
            for (Map.Entry<String, List<Term>> table : tables.entrySet()) {
                try (Statement statement = connection.createStatement()) {
                    statement.setFetchSize(FETCH_SIZE);
                    try (ResultSet rows = statement.executeQuery("SELECT * FROM " + table.getKey())) {
                        totals.put(table.getKey(), addUp(rows, table.getValue()));
                    }
                }
                // Locks would add up over thousands of tables.
                connection.commit();
            }
        }
        return new Fingerprint(totals);
    }

    private static List<Term> terms(ResultSetMetaData columns) throws SQLException {
        List<Term> terms = new ArrayList<>();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            String name = columns.getColumnName(column);
            measure(columns.getColumnType(column)).ifPresent(measure -> terms.add(new Term(name, measure)));
        }
        return terms;
    }

    private static Optional<Function<String, BigDecimal>> measure(int jdbcType) {
        return switch (jdbcType) {
            case Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.NUMERIC, Types.DECIMAL ->
                Optional.of(BigDecimal::new);
            case Types.VARCHAR -> Optional.of(Totals::length);
            // Only some engines keep the padding.
            case Types.CHAR -> Optional.of(text -> length(StringUtils.stripEnd(text, " ")));
            default -> Optional.empty();
        };
    }

    private static BigDecimal length(String text) {
        return BigDecimal.valueOf(text.length());
    }

    private static String addUp(ResultSet rows, List<Term> terms) throws SQLException {
        int[] positions = new int[terms.size()];
        for (int term = 0; term < positions.length; term++) {
            positions[term] = rows.findColumn(terms.get(term).column());
        }
        BigDecimal[] sums = new BigDecimal[terms.size()];
        Arrays.fill(sums, BigDecimal.ZERO);
        long count = 0;
        for (; rows.next(); count++) {
            for (int term = 0; term < sums.length; term++) {
                String value = rows.getString(positions[term]);
                if (value != null) {
                    sums[term] = sums[term].add(terms.get(term).measure().apply(value));
                }
            }
        }
        StringJoiner description = new StringJoiner(", ").add(count + " rows");
        for (int term = 0; term < sums.length; term++) {
            description.add(terms.get(term).column() + " "
                    + sums[term].stripTrailingZeros().toPlainString());
        }
        return description.toString();
    }

    /** A column, and what each of its values adds to its sum. */
    private record Term(String column, Function<String, BigDecimal> measure) {}
}
