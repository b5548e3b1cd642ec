package millrace.engine.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class HandoverTest {
    private final RuntimeException failure = new IllegalStateException();

    @Test
    void theGiverIsAtMostOneAhead() {
        List<Integer> taken = new ArrayList<>();
        AtomicInteger done = new AtomicInteger();
        boolean keptPace = Handover.<Integer>between(
                taker -> IntStream.range(0, 1_000).allMatch(number -> {
                    taker.accept(number);
                    return done.get() >= number;
                }),
                number -> {
                    taken.add(number);
                    done.incrementAndGet();
                });
        assertThat(keptPace).isTrue();
        assertThat(taken).isEqualTo(IntStream.range(0, 1_000).boxed().toList());
    }

    @Test
    void theGiversFailureIsTheCallers() {
        assertThatThrownBy(() -> Handover.<Integer>between(
                        taker -> {
                            taker.accept(1);
                            throw failure;
                        },
                        number -> {}))
                .isSameAs(failure);
    }

    @Test
    void theTakersFailureEndsTheGiver() {
        AtomicBoolean ended = new AtomicBoolean();
        assertThatThrownBy(() -> Handover.<Integer>between(
                        taker -> {
                            try {
                                IntStream.iterate(0, number -> number + 1).forEach(taker::accept);
                                return true;
                            } finally {
                                ended.set(true);
                            }
                        },
                        number -> {
                            throw failure;
                        }))
                .isSameAs(failure);
        assertThat(ended).isTrue();
    }
}
