package millrace.engine.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import millrace.api.data.Column;
import millrace.api.data.Portable;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.data.Transaction;
import millrace.api.data.ValueType;
import millrace.engine.setup.ConflictRule;
import org.junit.jupiter.api.Test;

class JournalTest {
    private static final Portable TEXT = new Portable(ValueType.TEXT);
    private static final Table TABLE = new Table(
            new TableName("s", "t"),
            true,
            List.of(new Column("id", TEXT, false, false)),
            List.of(0),
            true,
            "",
            List.of());
    private static final Pair PAIR = new Pair(
            TABLE, TABLE, TABLE, List.of(0), new LateColumns(Map.of(), List.of()), Map.of(), ConflictRule.SOURCE_WINS);

    private record At(long number) implements Position {
        @Override
        public boolean covers(Position other) {
            return number >= ((At) other).number;
        }

        @Override
        public String toString() {
            return String.valueOf(number);
        }
    }

    /** More than its memory holds, so that some of it is in a file. */
    @Test
    void aCursorMeetsEachEntryThatWasNotPrunedOnce() {
        Random random = new Random(1);
        List<String> added = new ArrayList<>();
        try (Journal journal = new Journal(List.of(PAIR), stored -> new At(Long.parseLong(stored)), new At(0))) {
            for (long transaction = 1, seen = 0; transaction < 1_500; ) {
                Journal.Cursor cursor = journal.cursor();
                List<String> met = new ArrayList<>();
                long floor = seen;
                for (int scans = 0; scans < 3; scans++) {
                    for (int left = random.nextInt(200); left > 0; left--, transaction++) {
                        Transaction of = new Transaction(transaction, 0, new At(transaction));
                        for (int change = random.nextInt(4); change > 0; change--) {
                            String value = "x".repeat(random.nextInt(50_000));
                            journal.add(Journal.Kind.CHANGE, PAIR, null, Row.of(1, Map.of(0, TEXT.spell(value))), of);
                            added.add(transaction + " " + value.length());
                        }
                    }
                    cursor.advance((kind, pair, before, after) -> {
                        if (!new At(floor).covers(cursor.position())) {
                            met.add(cursor.position() + " " + ((String) TABLE.value(after, 0)).length());
                        }
                    });
                }
                assertThat(met).isEqualTo(added);
                long pruned = seen + random.nextLong(transaction - seen);
                journal.prune(new At(pruned));
                added.removeIf(entry -> Long.parseLong(entry.split(" ")[0]) <= pruned);
                seen = pruned;
            }
        }
    }
}
