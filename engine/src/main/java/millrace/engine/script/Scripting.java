package millrace.engine.script;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import millrace.api.connector.Daemons;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.engine.report.Reporter;
import millrace.engine.threads.Threads;

/**
 * One run's scripts. The Reader's events come on whichever thread reads. The Writer's all come on one thread that does nothing else,
 * so that they are apart from the Reader's even in a load, where one thread reads and writes.
 */
public final class Scripting implements AutoCloseable {

    private final Function<Table, Scripts> byTable;
    private final Reporter reporter;
    private final Journal journal = new Journal();
    private final BooleanSupplier stopping;
    private final ExecutorService writerThread = Executors.newSingleThreadExecutor(Daemons.named("script-writer"));

    private volatile Scripts all;

    public Scripting(Scripts all, Function<Table, Scripts> byTable, Reporter reporter, BooleanSupplier stopping) {
        this.all = all;
        this.byTable = byTable;
        this.reporter = reporter;
        this.stopping = stopping;
    }

    /** That of the run's own stream, which is about to be followed from a position that the target has stored. */
    public Journal journalFrom(Position stored) {
        journal.rewind(stored);
        return journal;
    }

    Scripts all() {
        return all;
    }

    /** For when the global script has changed, between two sessions. */
    public void replace(Scripts others) {
        all = others;
    }

    /** A stage's row for a transaction is no change of the user's. */
    public Scripts of(Table table) {
        return all.isEmpty() || table.kind().equals(TableKind.Plain.UOW) ? Scripts.NONE : byTable.apply(table);
    }

    /** The replication goes on after this error. */
    public void outlived(Throwable error) {
        alert(Hook.ERROR, script -> script.onError(error));
    }

    /** The replication is about to stop. */
    public void stopsFor(Throwable error) {
        alert(Hook.CRITICAL_ERROR, script -> script.onCriticalError(error));
        try {
            outlived(error);
        } catch (ReplicationException e) {
            reporter.warn(String.valueOf(e.getMessage()));
        }
    }

    private void alert(Hook hook, Script.Call call) {
        for (Script script : all.all()) {
            try {
                call(script, hook, call);
            } catch (ReplicationException e) {
                if (hook == Hook.ERROR) {
                    throw e;
                }
                // The error that it was told of is the one to stop for.
                reporter.warn(String.valueOf(e.getMessage()));
            }
        }
    }

    /** Gives an event that is about no row, on its side's thread. */
    void call(Script script, Hook hook, Script.Call call) {
        if (hook.isOfReader()) {
            script.call(hook, null, call);
        } else if (script.overrides(hook)) {
            asWriter(() -> script.call(hook, null, call));
        }
    }

    void asWriter(Runnable events) {
        Threads.await(writerThread.submit(events, true)::get);
    }

    /** Waits before a retry. A stop ends the wait, and the work that waits. */
    void rest(Duration pause) {
        long began = System.nanoTime();
        do {
            if (stopping.getAsBoolean()) {
                throw ReplicationException.retry("stopped while a script waited to retry a change");
            }
            LockSupport.parkNanos(
                    Math.min(pause.toNanos(), Duration.ofMillis(50).toNanos()));
        } while (System.nanoTime() - began < pause.toNanos());
    }

    @Override
    public void close() {
        writerThread.shutdown();
        journal.close();
    }
}
