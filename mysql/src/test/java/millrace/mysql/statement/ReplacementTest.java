package millrace.mysql.statement;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import millrace.api.data.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplacementTest {
    private static final TableName TABLE = new TableName("db", "t");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            replace t set n = 1 | true
            /* why */ REPLACE LOW_PRIORITY INTO db.`t`(n) VALUES (1) | true
            SET STATEMENT a = 'for' FOR REPLACE INTO t SELECT * FROM u | true
            LOAD DATA LOCAL INFILE 'f' REPLACE INTO TABLE t (n) | true
            LOAD DATA INFILE 'replace' INTO TABLE t | false
            REPLACE INTO other.t VALUES (1) | false
            REPLACE INTO u SELECT * FROM t | false
            UPDATE t SET a = replace(t, 'a', 'b') | false
            """)
    void findsTheTableWhoseRowsAreReplaced(String sql, boolean expected) {
        assertThat(Replacement.isInto(TABLE, sql)).isEqualTo(expected);
    }

    @Test
    void onlyAStatementsFirstWordsCount() {
        Random random = new Random(5);
        String[] words = "SET STATEMENT FOR LOAD INFILE REPLACE INTO t db . ( ) ' ` \\ /* /*! */ -- #".split(" ", -1);
        for (int round = 0; round < 10_000; round++) {
            String noise = random.ints(random.nextInt(12), 0, words.length)
                    .mapToObj(word -> words[word])
                    .collect(joining(" "));
            assertThat(Replacement.isInto(TABLE, "REPLACE t (" + noise))
                    .as(noise)
                    .isTrue();
            assertThat(Replacement.isInto(TABLE, "UPDATE " + noise)).as(noise).isFalse();
            assertThat(Replacement.isInto(new TableName("db", "u"), noise))
                    .as(noise)
                    .isFalse();
        }
    }
}
