package millrace.sql;

import java.util.List;
import java.util.stream.Stream;

/** A statement on the control tables, to be run once for each list of parameters. */
public record Update(String sql, List<List<Object>> runs) {
    static final Update NONE = new Update("", List.of());

    /** With one more condition, for a statement that ends in its WHERE clause. */
    Update onlyIf(String condition, Object parameter) {
        return new Update(
                sql + " AND " + condition,
                runs.stream()
                        .map(run -> Stream.concat(run.stream(), Stream.of(parameter))
                                .toList())
                        .toList());
    }
}
