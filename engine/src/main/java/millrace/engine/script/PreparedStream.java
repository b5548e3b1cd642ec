package millrace.engine.script;

import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.source.ChangeStream;
import org.jspecify.annotations.Nullable;

/** A stream that runs the Reader's event before it reads: at first, and whenever it has given some changes and caught up. */
final class PreparedStream implements ChangeStream.Filter {
    private final ChangeStream stream;
    private final Runnable prepare;
    private boolean due = true;
    private boolean used;

    PreparedStream(ChangeStream stream, Runnable prepare) {
        this.stream = stream;
        this.prepare = prepare;
    }

    @Override
    public @Nullable Event next() {
        if (due) {
            used = false;
            prepare.run();
        }
        Event event = stream.next();
        used |= event != null && !(event instanceof Commit);
        due = used && event instanceof Commit && !stream.behind();
        return event;
    }

    @Override
    public ChangeStream inner() {
        return stream;
    }
}
