package millrace.web.watch;

import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import millrace.engine.threads.Threads;
import org.jspecify.annotations.Nullable;

/** All that the console has on one replication. */
public final class Watched {
    /** From 1, in the order of the command line. A name will not do, since a list's targets share theirs. */
    public final int id;

    public final Subject.Outline outline;
    public final Activity activity = new Activity();
    public final Trend trend = new Trend();

    final Sampler sampler;

    private final Subject subject;
    private final Map<Command, Task> tasks = new EnumMap<>(Command.class);
    private volatile boolean ended;
    private volatile @Nullable String failure;

    /** A reading, and what this process adds to it. */
    public record Condition(
            Reading reading, State state, @Nullable String error) {
        public boolean isHealthy() {
            return error == null && state.isIntended();
        }
    }

    Watched(int id, Subject subject, Semaphore turns) {
        this.id = id;
        this.subject = subject;
        this.outline = subject.outline();
        this.sampler = new Sampler(subject, trend, turns);
    }

    /** Says that this process runs it no more, and whether that is for a failure, which it has reported as a warning. */
    public void ended(boolean failed) {
        failure = activity.lines().stream()
                .filter(line -> failed && line.warning())
                .map(Activity.Line::message)
                .findFirst()
                .orElse(null);
        ended = true;
    }

    /** By the latest reading. */
    public Condition condition() {
        Reading reading = sampler.latest();
        State state = switch (reading.status().state()) {
            case RUNNING -> State.RUNNING;
            case LOADING -> State.LOADING;
            case PAUSED -> State.PAUSED;
            case STOPPED -> outline.cyclic() ? State.WAITING : State.CONNECTING;
            case UNKNOWN -> State.UNKNOWN;
        };
        String error = failure == null ? reading.error() : failure;
        return new Condition(reading, ended ? State.STOPPED : state, error == null ? null : subject.censor(error));
    }

    /** Empty if that command is still under way. */
    public synchronized Optional<Task> start(Command command, List<String> tables) {
        Task former = tasks.get(command);
        if (former != null && former.end() == null) {
            return Optional.empty();
        }
        Task task = new Task(command);
        tasks.put(command, task);
        Threads.ON_DEMAND.execute(() -> task.run(subject, tables));
        return Optional.of(task);
    }

    /** Waits only so long, so the task may not have ended. Those who ask meanwhile share it. */
    public Task list(Command listing, Duration patience) {
        Task task;
        synchronized (this) {
            task = start(listing, List.of()).or(() -> task(listing)).orElseThrow();
        }
        task.await(patience);
        return task;
    }

    /** The latest run of this command. */
    public synchronized Optional<Task> task(Command command) {
        return Optional.ofNullable(tasks.get(command));
    }

    /** Whether the latest comparison from the console proved the copy equal. Null if none has come to a result. */
    public synchronized @Nullable Boolean provedEqual() {
        return Stream.of(Command.VERIFY, Command.REPAIR)
                .flatMap(command -> task(command).stream())
                .filter(Task::hasResult)
                .flatMap(task -> Stream.ofNullable(task.end()))
                .max(Comparator.comparing(Task.End::time))
                .map(end -> end.status() == 0)
                .orElse(null);
    }

    /** The latest run of each action. */
    public synchronized List<Task> actions() {
        return tasks.values().stream().filter(task -> !task.command.isListing()).toList();
    }
}
