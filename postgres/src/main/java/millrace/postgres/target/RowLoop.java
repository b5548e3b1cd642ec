package millrace.postgres.target;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.api.data.RowChange;
import millrace.api.target.Step;
import millrace.postgres.session.Quote;
import millrace.postgres.values.ArrayParameter;
import org.jspecify.annotations.Nullable;

/**
 * Many tiny batches, run one row at a time and in order by a loop on the server. A statement from the client for each
 * would be parsed and planned anew, and cost several times the work itself.
 *
 * <p>The rows for each statement travel as arrays into a cursor of their own, and one more array says whose turn it is.
 * The loop is an anonymous block, so nothing is installed.
 */
final class RowLoop {
    /** The variable from which a statement in the loop takes its row. */
    static final String ROW = "millrace_row";

    /** The error that ends the loop when a change does not find exactly one row. */
    static final String DISAGREEMENT = "MR001";

    private static final int FEWEST_BATCHES = 24;

    /** Each statement costs a cursor and a plan, which it has to earn back. */
    private static final int FEWEST_TURNS_EACH = 3;

    private static final String BLOCK = """
            #variable_conflict use_column
            DECLARE millrace_cursor refcursor := 'millrace_turns'; millrace_turns int[]; millrace_turn int; millrace_found int;
              millrace_listed record;
            BEGIN
              FETCH millrace_cursor INTO millrace_turns;
              CLOSE millrace_cursor;
              FOREACH millrace_turn IN ARRAY millrace_turns LOOP
                %s
                IF millrace_found <> 1 THEN RAISE SQLSTATE '%s'; END IF;
              END LOOP;
              FOR millrace_turn IN 0..%s LOOP millrace_cursor := 'millrace_' || millrace_turn; CLOSE millrace_cursor; END LOOP;
            END""";

    private final List<BatchParameters> statements = new ArrayList<>();
    private final ArrayParameter turns;

    private RowLoop(List<Step.Batch> batches, List<BatchSql> sql) {
        turns = new ArrayParameter("integer", batches.size() * 2 * Integer.BYTES);
        Map<BatchSql, Integer> numbers = new HashMap<>();
        for (int place = 0; place < batches.size(); place++) {
            List<RowChange> changes = batches.get(place).changes();
            Integer number = numbers.get(sql.get(place));
            if (number == null) {
                number = statements.size();
                numbers.put(sql.get(place), number);
                statements.add(new BatchParameters(sql.get(place), changes));
            } else {
                statements.get(number).add(changes);
            }
            for (int row = 0; row < changes.size(); row++) {
                turns.add(number);
            }
        }
    }

    /** Null if separate statements would do as well. */
    static @Nullable RowLoop of(List<Step.Batch> batches, Statements known) {
        if (batches.size() < FEWEST_BATCHES) {
            return null;
        }
        List<BatchSql> sql = new ArrayList<>(batches.size());
        for (Step.Batch batch : batches) {
            sql.add(known.of(batch.table(), known.shape(batch).inLoop()));
        }
        Set<BatchSql> distinct = new HashSet<>(sql);
        return distinct.size() * FEWEST_TURNS_EACH > batches.size()
                        || distinct.stream().anyMatch(each -> each.inputs().isEmpty() || each.isTooWide())
                ? null
                : new RowLoop(batches, sql);
    }

    /** Each statement with its rows. The cursors take them in this order. */
    List<BatchParameters> statements() {
        return statements;
    }

    String declareCursor(int number) {
        return "DECLARE millrace_" + number + " NO SCROLL CURSOR FOR "
                + statements.get(number).sql().rowsFromArrays();
    }

    /** Takes {@link #turns()}. */
    String declareTurns() {
        return "DECLARE millrace_turns NO SCROLL CURSOR FOR SELECT ?";
    }

    ArrayParameter turns() {
        return turns;
    }

    String run() {
        return "DO "
                + Quote.literal(BLOCK.formatted(choose(0, statements.size()), DISAGREEMENT, statements.size() - 1));
    }

    /** Finds the statement whose turn it is by halving. */
    private String choose(int first, int end) {
        if (end - first == 1) {
            return "DECLARE millrace_rows refcursor := 'millrace_" + first + "'; " + ROW + " record; BEGIN"
                    + " FETCH millrace_rows INTO " + ROW + "; "
                    + counted(statements.get(first).sql()) + " END;";
        }
        int middle = (first + end) / 2;
        return "IF millrace_turn < " + middle + " THEN " + choose(first, middle) + " ELSE " + choose(middle, end)
                + " END IF;";
    }

    private static String counted(BatchSql sql) {
        String counting = sql.counting();
        String run = counting != null
                ? counting + "; GET DIAGNOSTICS millrace_found = ROW_COUNT;"
                : "millrace_found := 0; FOR millrace_listed IN " + sql.listing()
                        + " LOOP millrace_found := millrace_found + CASE millrace_listed.n WHEN 0 THEN 1 ELSE 2 END; END LOOP;";
        return sql.mayFindNothing() ? run + " millrace_found := greatest(millrace_found, 1);" : run;
    }
}
