package millrace.engine;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import millrace.api.data.TableName;
import millrace.api.source.Source;
import millrace.api.target.Mark;
import millrace.api.target.Ownership;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress;
import millrace.engine.setup.Preparation;

/** One session's reloads that go on beside the other tables. */
final class Sidelines implements Preparation.Sidelines, AutoCloseable {
    /** Each takes a replication slot and a few connections. More tables wait their turn. */
    private static final int MOST = 3;

    private final Run run;
    private final Ownership ownership;
    private final boolean open;
    private final List<Sideline> running = new CopyOnWriteArrayList<>();

    Sidelines(Run run, Ownership ownership, boolean open) {
        this.run = run;
        this.ownership = ownership;
        this.open = open;
    }

    @Override
    public boolean areOpen() {
        return open;
    }

    @Override
    public Set<TableName> busy() {
        return running.stream().flatMap(sideline -> sideline.tables().stream()).collect(Collectors.toSet());
    }

    @Override
    public boolean keepOnly(Set<TableName> tables) {
        List<Sideline> outdated = running.stream()
                .filter(sideline -> !tables.containsAll(sideline.tables()))
                .toList();
        running.removeAll(outdated);
        outdated.forEach(Sideline::cancel);
        return !outdated.isEmpty();
    }

    /** Takes on the tables that set-up has left to be reloaded. */
    void start(Preparation.Ready ready) {
        Set<TableName> busy = new HashSet<>(busy());
        ready.inArrears().forEach(destination -> busy.add(destination.table().name()));
        Map<TableName, TableProgress> waiting = new TreeMap<>();
        ready.tables().forEach((table, state) -> {
            if (state.phase().isReload() && !busy.contains(table.name())) {
                waiting.put(table.name(), state);
            }
        });
        if (!waiting.isEmpty() && running.size() < MOST) {
            running.add(new Sideline(run, ownership.term(), waiting));
        }
    }

    boolean areDue() {
        return running.stream().anyMatch(Sideline::isDue);
    }

    /** Hands the tables of each that is due back to the main stream, which has stopped. */
    void collect(Source source) {
        for (Sideline sideline : List.copyOf(running)) {
            if (sideline.isDue()) {
                Progress progress = ownership.progress();
                Mark mark = progress.mark();
                // Marks count a table's changes, so it must have none before their end.
                String applied = mark != null
                        ? mark.end()
                        : requireNonNull(progress.bookmark()).position();
                Map<TableName, TableProgress> states =
                        sideline.finishAt(source.log(progress.id()).position(applied));
                running.remove(sideline);
                ownership.save(states);
                states.keySet()
                        .forEach(
                                table -> run.reporter.info(table + " is loaded, and follows the log with the others."));
            }
        }
    }

    @Override
    public void close() {
        keepOnly(Set.of());
    }
}
