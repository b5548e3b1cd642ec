package millrace.engine.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.LongBuffer;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import millrace.api.connector.ReplicationException;
import millrace.api.data.TableName;
import org.junit.jupiter.api.Test;

class NoteTest {
    private static final TableName TABLE = new TableName("shop", "or'ders");
    private static final List<Note> NOTES = List.of(
            Note.NONE,
            Note.Times.all(7),
            new Note.Times(LongBuffer.wrap(new long[] {-1, 5, 2, 6}), 7),
            new Note.Respell(3, List.of(new Note.Respelled(new Note.Named(TABLE, List.of("a")), -4, 5))),
            new Note.Reload(TABLE),
            new Note.Resend(List.of(
                    new Note.Named(TABLE, List.of(1L, "ねじ\0")),
                    new Note.Named(
                            TABLE, List.of(new BigDecimal("1.50"), LocalDate.of(2024, 2, 29), new UUID(1, 2))))));

    @Test
    void eachReadsAsItWasWritten() {
        assertThat(NOTES)
                .allSatisfy(note -> assertThat(Note.parse(Note.print(note))).isEqualTo(note));
    }

    @Test
    void damageIsReadOrIsAStop() {
        Random random = new Random(1);
        int stops = 0;
        for (int round = 0; round < 20_000; round++) {
            char[] text =
                    Note.print(NOTES.get(1 + random.nextInt(NOTES.size() - 1))).toCharArray();
            text[random.nextInt(text.length)] = (char) ('+' + random.nextInt(80));
            try {
                Note.parse(new String(text, 0, text.length - random.nextInt(2) * random.nextInt(text.length)));
            } catch (ReplicationException e) {
                assertThat(e).hasMessageContaining("cannot read");
                stops++;
            }
        }
        assertThat(stops).isPositive();
    }
}
