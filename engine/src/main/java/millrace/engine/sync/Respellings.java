package millrace.engine.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import millrace.api.data.RowChange;
import millrace.api.source.Source;
import millrace.api.target.Applier;
import millrace.api.target.Step;

/** The notes of {@link Respelling} between the thread that reads the hub's log and the branch's next commit. One round has one. */
final class Respellings implements AutoCloseable {
    private static final long MEMORY_BYTES = 4 << 20;

    private final Source hub;
    private final Shelf shelf = new Shelf(MEMORY_BYTES);
    private final Deque<Shelved> waiting = new ArrayDeque<>();

    private record Shelved(Pair pair, Shelf.Item note) {}

    Respellings(Source hub) {
        this.hub = hub;
    }

    synchronized void add(Pair pair, Note.Respell note) {
        byte[] text = Note.print(note).getBytes(UTF_8);
        waiting.add(new Shelved(pair, shelf.put(text, text.length)));
    }

    /** Applies those that wait by now. */
    void apply(Applier branch) {
        for (int left = size(); left > 0; left--) {
            Pair pair;
            Note.Respell note;
            synchronized (this) {
                Shelved next = waiting.remove();
                pair = next.pair();
                note = (Note.Respell) Note.parse(new String(next.note().read(), UTF_8));
                next.note().discard();
            }
            List<RowChange> updates = pair.respelling().updates(note, hub, branch.desk());
            if (!updates.isEmpty()) {
                branch.applyOrExplain(List.of(new Step.Batch(pair.hub, Step.Action.UPDATE, updates, false)));
            }
        }
    }

    private synchronized int size() {
        return waiting.size();
    }

    @Override
    public synchronized void close() {
        shelf.close();
    }
}
