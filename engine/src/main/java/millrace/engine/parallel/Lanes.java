package millrace.engine.parallel;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.target.Applier;
import millrace.api.target.Ledger;
import millrace.api.target.Mark;
import millrace.api.target.Outcome;
import millrace.api.target.Step;
import millrace.api.target.Tally;
import millrace.engine.plan.Share;
import millrace.engine.threads.Threads;

/**
 * The connections of a parallel strategy, which end with the target.
 *
 * <p>They cannot share a commit, so none commits until all have applied their shares and checked their constraints. Then
 * each but the first commits its rows with a mark, and the first commits its rows with the position, which removes the
 * marks. After a crash in between, {@link Unapplied} leaves the marked changes out. A crash of the target itself loses
 * only its latest commits, so a position never outlives the marked rows that came before it.
 *
 * <p>A connection that has finished keeps its locks while it waits for the others. The server sees no deadlock if one of
 * them needs such a lock, so the finished ones are asked, and let go.
 */
public final class Lanes {
    /** How often a connection that waits for a sibling asks whether it holds that one up. */
    public static final Duration ASK_EVERY = Duration.ofMillis(100);

    private final Applier first;
    private final Map<Integer, Applier> appliers = new ConcurrentHashMap<>();

    /** What came of applying the shares. */
    public sealed interface Result {}

    /** Each share's compensations, with every transaction still open. */
    public record Applied(List<Map<Table, Tally>> compensations) implements Result {}

    /** All of it has been rolled back. */
    public record Failed(Outcome outcome, String detail) implements Result {}

    public Lanes(Applier first) {
        this.first = first;
        appliers.put(0, first);
    }

    /** Applies each share's steps on a connection of its own. */
    public Result apply(List<List<Step>> shares) {
        CompletionService<Integer> ended = new ExecutorCompletionService<>(Threads.ON_DEMAND);
        Map<Integer, Map<Table, Tally>> compensations = new ConcurrentSkipListMap<>();
        AtomicReference<Failed> failure = new AtomicReference<>();
        for (int lane = 0; lane < shares.size(); lane++) {
            int number = lane;
            Future<Integer> unused = ended.submit(() -> {
                try {
                    compensations.put(number, open(number).apply(shares.get(number)));
                } catch (ReplicationException e) {
                    failure.compareAndSet(null, new Failed(Outcome.REFUSED, String.valueOf(e.getMessage())));
                }
                return number;
            });
        }
        awaitAll(ended, shares.size(), failure);
        return requireNonNullElse(failure.get(), new Applied(List.copyOf(compensations.values())));
    }

    private void awaitAll(CompletionService<Integer> ended, int lanes, AtomicReference<Failed> failure) {
        List<Applier> waiting = new ArrayList<>();
        for (int working = lanes; working > 0; ) {
            Future<Integer> next = Threads.await(() -> ended.poll(ASK_EVERY.toMillis(), TimeUnit.MILLISECONDS));
            if (next != null) {
                Optional.ofNullable(appliers.get(Threads.await(next::get))).ifPresent(waiting::add);
                working--;
            } else if (waiting.stream().anyMatch(Applier::holdsUpSibling)) {
                failure.compareAndSet(
                        null,
                        new Failed(Outcome.OWN_LOCK, "two connections needed the same row or value at the target"));
            }
            if (failure.get() != null) {
                waiting.forEach(Applier::rollBack);
                waiting.clear();
            }
        }
    }

    /** Commits each share but the first with its mark. The caller then commits the first with the position. */
    public void commitAllButFirst(List<Share> shares, Position end, List<Ledger> ledgers) {
        List<Future<?>> commits = new ArrayList<>();
        for (int lane = 1; lane < shares.size(); lane++) {
            Applier applier = open(lane);
            Mark mark = new Mark(end.toString(), shares.get(lane).numbers());
            Ledger ledger = ledgers.get(lane);
            commits.add(CompletableFuture.runAsync(() -> applier.commitShare(mark, ledger), Threads.ON_DEMAND));
        }
        commits.forEach(commit -> Threads.await(commit::get));
    }

    private Applier open(int lane) {
        Applier applier = appliers.get(lane);
        if (applier == null) {
            applier = first.sibling();
            appliers.put(lane, applier);
        }
        return applier;
    }
}
