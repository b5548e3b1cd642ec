package millrace.postgres.schema;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import millrace.api.data.Facts;

/**
 * What a history cannot take from the log until its table is loaded again.
 *
 * @param rewritten the numbers of the columns that a rewrite may have changed, so that an unsent value need not be the one before
 * @param gone the numbers of the dropped tables and partitions that held its rows, and whose changes can no longer be read
 */
public record Doubts(List<Long> rewritten, List<Long> gone) {
    public static final Doubts NONE = new Doubts(List.of(), List.of());

    static Doubts in(Facts facts) {
        return new Doubts(numbers(facts, "rewritten"), numbers(facts, "gone"));
    }

    Doubts and(Collection<Long> moreRewritten, Collection<Long> moreGone) {
        return new Doubts(union(rewritten, moreRewritten), union(gone, moreGone));
    }

    void addTo(Facts facts) {
        rewritten.forEach(number -> facts.put("rewritten:" + number, true));
        gone.forEach(number -> facts.put("gone:" + number, true));
    }

    private static List<Long> numbers(Facts facts, String kind) {
        return facts.ofKind(kind).keySet().stream().map(Long::valueOf).toList();
    }

    private static List<Long> union(Collection<Long> some, Collection<Long> more) {
        return Stream.concat(some.stream(), more.stream()).distinct().toList();
    }
}
