package millrace.mysql.catalog;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import millrace.sql.Sql;

/** Asks the server which texts a column takes for equal. It takes no lock on the table. */
public final class EqualTexts {
    private static final int AT_ONCE = 200;

    private EqualTexts() {}

    /** A digest of each text's weights. Those count spaces at the end, which the collation may not. */
    public static List<String> weights(Connection connection, Attribute column, List<String> texts)
            throws SQLException {
        List<String> weights = new ArrayList<>();
        for (int first = 0; first < texts.size(); first += AT_ONCE) {
            List<String> some = texts.subList(first, Math.min(first + AT_ONCE, texts.size()));
            String given = IntStream.range(0, some.size())
                    .mapToObj(place -> "SELECT " + place + " n, CONVERT(? USING " + column.charset() + ") COLLATE "
                            + column.collation() + " v")
                    .collect(joining(" UNION ALL "));
            weights.addAll(Sql.list(
                    connection,
                    "SELECT SHA2(WEIGHT_STRING(IF(v = RTRIM(v), RTRIM(v), v)), 256) FROM (" + given
                            + ") given ORDER BY n",
                    row -> row.getString(1),
                    some.toArray()));
        }
        return weights;
    }
}
