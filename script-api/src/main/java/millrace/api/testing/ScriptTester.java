package millrace.api.testing;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import millrace.api.Change;
import millrace.api.Cycle;
import millrace.api.ExecuteError;
import millrace.api.Refresh;
import millrace.api.ReplicationScript;
import millrace.api.ScriptLog;

/**
 * Calls a script's events in a replication's order, on the test's own thread and with no waiting.
 *
 * <pre>{@code
 * ScriptTester tester = new ScriptTester(new Hooks());
 * tester.mirror(TestChange.insert("customers", Map.of("id", 1, "email", "Ann@Example.com")));
 * assertEquals("ann@example.com", tester.written().get(0).after("email"));
 * }</pre>
 */
public final class ScriptTester {
    private final ReplicationScript script;
    private final List<TestChange> written = new ArrayList<>();
    private final List<String> log = new ArrayList<>();
    private final List<Duration> pauses = new ArrayList<>();
    private Predicate<Change> refuses = change -> false;

    public ScriptTester(ReplicationScript script) {
        this.script = script;
        ScriptLog.direct(script, log::add);
    }

    /** Has the made-up target refuse these changes. It is asked again at each retry. */
    public ScriptTester refusing(Predicate<Change> refused) {
        refuses = refused;
        return this;
    }

    /** Runs one cycle. A failure gets the two error events, and is then thrown. */
    public void mirror(TestChange... changes) throws Exception {
        Stretch cycle = new Stretch(changes);
        alerting(() -> {
            script.onPrepareMirroring(cycle);
            if (!cycle.cancelled) {
                script.onBeforeMirroring(cycle);
            }
            if (!cycle.cancelled) {
                pass(changes);
                script.onAfterMirroring(cycle);
            }
            return true;
        });
    }

    /** Runs one refresh, which empties {@link #written} unless the script cancels that. */
    public void refresh(TestChange... rows) throws Exception {
        Stretch refresh = new Stretch(rows);
        alerting(() -> {
            script.onPrepareRefresh(refresh);
            if (!refresh.cancelled) {
                script.onBeforeRefresh(refresh);
            }
            if (!refresh.cancelled) {
                script.onBeforeTruncate(refresh);
                if (!refresh.cancelled) {
                    written.clear();
                    script.onAfterTruncate(refresh);
                }
                pass(rows);
                script.onAfterRefresh(refresh);
            }
            return true;
        });
    }

    /** The changes that the target has taken, as the script left them. */
    public List<TestChange> written() {
        return List.copyOf(written);
    }

    /** The lines that the script has logged. */
    public List<String> log() {
        return List.copyOf(log);
    }

    /** How long each retry would have waited. */
    public List<Duration> pauses() {
        return List.copyOf(pauses);
    }

    private void alerting(Callable<Boolean> work) throws Exception {
        try {
            work.call();
        } catch (Exception e) {
            script.onCriticalError(e);
            script.onError(e);
            throw e;
        }
    }

    private void pass(TestChange... changes) throws Exception {
        for (TestChange source : changes) {
            script.onBeforeMapping(source);
            if (source.isAborted()) {
                continue;
            }
            TestChange target = source.copy();
            script.onAfterMapping(source, target);
            if (!source.isAborted() && !target.isAborted()) {
                script.onBeforeExecute(target);
                execute(target);
            }
        }
    }

    private void execute(TestChange change) throws Exception {
        for (int attempt = 1; !change.isAborted(); attempt++) {
            if (!refuses.test(change)) {
                written.add(change);
                script.onAfterExecute(change);
                return;
            }
            Refusal refusal = new Refusal(
                    change,
                    new IllegalStateException("the target refused a change to " + change.table()),
                    attempt,
                    pauses);
            int retries = pauses.size();
            script.onExecuteError(refusal);
            if (!change.isAborted() && pauses.size() == retries) {
                throw refusal.cause();
            }
            script.onError(refusal.cause());
        }
    }

    private record Refusal(Change change, RuntimeException cause, int attempt, List<Duration> pauses)
            implements ExecuteError {
        @Override
        public void retryAfter(Duration pause) {
            pauses.add(pause);
        }

        @Override
        public void skip() {
            change.abort();
        }
    }

    private static final class Stretch implements Refresh, Cycle {
        private final List<String> tables;
        boolean cancelled;

        Stretch(TestChange... changes) {
            tables = Stream.of(changes).map(Change::table).distinct().toList();
        }

        @Override
        public List<String> tables() {
            return tables;
        }

        @Override
        public void cancel() {
            cancelled = true;
        }
    }
}
