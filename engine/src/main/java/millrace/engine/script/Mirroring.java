package millrace.engine.script;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import millrace.api.Cycle;
import millrace.api.source.ChangeStream;
import org.jspecify.annotations.Nullable;

/**
 * The events of one run's cycles. A cycle that has an end may take several rounds and connections, and gets each event once. In a
 * continuous run each unit of work is a cycle, and the Reader prepares the next whenever it has caught up.
 */
public final class Mirroring {
    private final Scripting scripting;
    private final boolean continuous;
    private boolean open;
    private @Nullable String logFile;

    public Mirroring(Scripting scripting, boolean continuous) {
        this.scripting = scripting;
        this.continuous = continuous;
    }

    /** Comes before each round of following. Fails as {@link Cancelled} if nothing is to be applied. */
    public void beginRound() {
        if (continuous) {
            open = false;
        } else if (!open) {
            prepare();
            begin();
        }
    }

    /** The cycle's changes are committed. */
    public void end() {
        if (open) {
            open = false;
            give(Hook.AFTER_MIRRORING, cycle -> script -> script.onAfterMirroring(cycle));
        }
    }

    /** Comes before a unit that has changes, or a piece of one. */
    public void beforeUnit() {
        if (!open) {
            begin();
        }
    }

    /** Comes after each commit. {@code file} names the log's file at its position. */
    public void afterCommit(Supplier<String> file) {
        String former = logFile;
        if (former != null) {
            String now = file.get();
            logFile = now;
            if (!now.equals(former)) {
                give(Hook.RECEIVER_CHANGED, cycle -> script -> script.onReceiverChanged(now));
            }
        }
        if (continuous) {
            end();
        }
    }

    /** Says in which of the log's files the run sets out. */
    public void startsIn(Supplier<String> file) {
        if (logFile == null && scripting.all().overrides(Hook.RECEIVER_CHANGED)) {
            logFile = file.get();
        }
    }

    /** The stream, with the Reader's event where a continuous run needs it. */
    public ChangeStream around(ChangeStream stream) {
        return continuous && scripting.all().overrides(Hook.PREPARE_MIRRORING)
                ? new PreparedStream(stream, this::prepare)
                : stream;
    }

    private void prepare() {
        giveOrCancel(Hook.PREPARE_MIRRORING, cycle -> script -> script.onPrepareMirroring(cycle));
    }

    private void begin() {
        giveOrCancel(Hook.BEFORE_MIRRORING, cycle -> script -> script.onBeforeMirroring(cycle));
        open = true;
    }

    private void giveOrCancel(Hook hook, Function<Cycle, Script.Call> event) {
        if (give(hook, event).isCancelled()) {
            throw new Cancelled("cycle");
        }
    }

    private Occasion give(Hook hook, Function<Cycle, Script.Call> event) {
        Occasion cycle = new Occasion(List.of());
        scripting.all().all().forEach(script -> scripting.call(script, hook, event.apply(cycle)));
        return cycle;
    }
}
